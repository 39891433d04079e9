import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Recorded } from '../../kernel/recording/series.ts';
import { World } from '../../kernel/world.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';

/** One number over time: a series, or a component of a list. */
export interface Measure {
  series: string;
  component?: number;
}

/** Reads `NAME`, `NAME.0` or `NAME.LABEL`. It sets a world up without running it, and so also checks `inputs`. */
export function findMeasure(scenario: Scenario, inputs: RunOptions, name: string): Measure {
  const simulation = start(scenario, inputs);
  const { series, platforms } = World.contentsOf(simulation.world);
  function find(): Measure | undefined {
    if (series.items.has(name)) return { series: name };
    for (const [owner, { labels }] of series.items) {
      if (!name.startsWith(`${owner}.`)) continue;
      const part = name.slice(owner.length + 1);
      if (labels?.includes(part)) return { series: owner, component: labels.indexOf(part) };
      if (/^\d+$/.test(part)) return { series: owner, component: Number(part) };
    }
    return undefined;
  }
  // A learner's own series begin with its first deployment.
  if (!find() && platforms.items.size > 0) simulation.advance(0);
  const found = find();
  if (!found) throw new InputError(unknownName('series', name, series.items.keys()));
  return found;
}

/** NaN where nothing was recorded. */
export function numberIn(value: Recorded | undefined, { series, component }: Measure): number {
  const numbers = [value ?? []].flat();
  if (numbers.length === 0) return Number.NaN;
  if (component === undefined ? numbers.length === 1 : component < numbers.length) return numbers[component ?? 0];
  const names = numbers.length === 1 ? series : `one of ${series}.0 to ${series}.${numbers.length - 1}`;
  throw new InputError(`The series "${series}" holds ${numbers.length} number(s). Name ${names}.`);
}
