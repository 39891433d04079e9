import type { Recordable } from '../../kernel/recording/series.ts';
import { Channel } from '../../kernel/streams/channel.ts';
import { World } from '../../kernel/world.ts';
import type { Learning } from '../learner.ts';
import { isVector } from '../model.ts';

/** Records what a learner reports beside its models. Each series begins when it is first reported. */
export class Findings {
  private readonly channels = new Map<string, Channel<Recordable>>();

  constructor(
    private readonly world: World,
    private readonly platform: string | undefined,
  ) {}

  record(learning: Pick<Learning<never, unknown>, 'best' | 'findings'>): void {
    const best = learning.best?.();
    if (isVector(best)) this.channel('estimate').next(best);
    for (const [name, value] of Object.entries(learning.findings?.() ?? {})) this.channel(name).next(value);
  }

  private channel(name: string): Channel<Recordable> {
    const known = this.channels.get(name);
    if (known) return known;
    const { engine, series } = World.contentsOf(this.world);
    const usual = this.platform === undefined ? name : `${this.platform}.${name}`;
    const channel = new Channel<Recordable>(engine, series.items.has(usual) ? `learner.${usual}` : usual);
    this.world.record(channel.name, channel);
    this.channels.set(name, channel);
    return channel;
  }
}
