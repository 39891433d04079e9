// How a platform and its hooks appear in the diagram of a traced run.

import type { Engine } from '../../kernel/engine.ts';
import type { Hook } from './interception.ts';

interface Parts {
  readonly name: string;
  readonly models: object;
  readonly learnt: object;
  readonly roundEnds: object;
}

export function wirePlatform({ wiring }: Engine, platform: Parts): void {
  if (!wiring) return;
  wiring.wire(wiring.declare(platform, 'platform', platform.name), platform.models);
  wiring.wire(platform, wiring.declare(platform.learnt, 'signal', 'learnt models', platform));
  wiring.wire(platform, wiring.declare(platform.roundEnds, 'signal', 'round ends', platform));
}

export function wiredHook<Sample, M>(
  { wiring }: Engine,
  platform: object,
  hook: Hook<Sample, M>,
  name = 'hook',
): Hook<Sample, M> {
  if (!wiring) return hook;
  wiring.declare(hook, /^collective\b/.test(name) ? 'collective' : 'hook', name, platform);
  const { concerns } = hook;
  const traced: Hook<Sample, M> = wiring.intercepting(hook, platform);
  if (concerns) traced.concerns = (sender) => wiring.as(hook, () => concerns.call(hook, sender));
  traced.knowsLeavers = hook.knowsLeavers;
  return traced;
}
