// Fits points of the unit box to one observed history, by the method of simulated moments. It knows nothing of
// scenarios. `search/starts.ts` finds where runs come near the data, and `waves.ts` closes in on each such place, with the
// statistics of `summaries.ts` and their `likelihood.ts`. `convergence.ts` checks that it did. `intervals.ts` reads the
// answer off the regions that fit, and `ridges.ts` draws settings where the data leave a ridge.

import type { Vector } from '../../../math/vectors.ts';
import { RIVAL, regionAt, UNDECIDED } from './convergence.ts';
import { WIDE } from './intervals.ts';
import type { Start } from './search/starts.ts';
import type { Context, Fault, Region } from './waves.ts';

export interface Inference {
  /** The regions that fit, the best first; or, with a `fault`, just the nearest. Empty if every run diverged. */
  readonly regions: readonly Region[];
  /** Further points that may fit, such as those that were too many to examine. */
  readonly doubtful: readonly Vector[];
  readonly fault?: Fault;
}

const MOST_REGIONS = 5;
/** Before saying that nothing fits, the search is repeated with so many times the effort. */
const SECOND_EFFORT = 3;

export async function infer(context: Context, effort: number): Promise<Inference> {
  const { search, random } = context;
  const starts = await search.starts(effort, random);
  const first = await examine(context, starts);
  if (first.regions.length > 0 && !first.fault) return first;
  const better = (await search.starts(SECOND_EFFORT * effort, random)).filter(
    ({ value }) => value < 0.7 * (starts[0]?.value ?? Infinity),
  );
  const second = await examine(context, better);
  const last = second.regions.length > 0 ? second : first;
  // A search that improved with effort may improve again.
  return last.fault && better.length > 0 ? { ...last, fault: UNDECIDED } : last;
}

async function examine(context: Context, starts: readonly Start[]): Promise<Inference> {
  const seen = new Map<Start, Region | undefined>();
  const regions = () => [...seen.values()].filter((region) => region !== undefined);
  const fitting = () => withoutPoor(regions().filter(({ fault }) => !fault));
  const covers = (some: readonly Region[], point: Vector) => some.some((region) => region.excess(point) < WIDE);
  const isKnown = (point: Vector) => covers(regions(), point);
  const isRival = ({ value }: Start) => value <= RIVAL * (fitting()[0]?.misfits.typical ?? starts[0].value);
  for (const start of starts) {
    if (seen.size >= MOST_REGIONS || !isRival(start) || isKnown(start.point)) continue;
    seen.set(start, await regionAt(context, start, isKnown));
  }
  if (fitting().length > 0) {
    const least = Math.min(
      ...starts.filter((start) => fitting().some((one) => one === seen.get(start))).map(({ value }) => value),
    );
    // A start as good as one that fits may have been rejected by chance.
    const isDoubtful = (start: Start) => {
      const region = seen.get(start);
      return region ? region.fault && start.value <= 1.2 * least : !seen.has(start) && !isKnown(start.point);
    };
    const doubtful = starts.filter((start) => isRival(start) && isDoubtful(start) && !covers(fitting(), start.point));
    return { regions: fitting(), doubtful: doubtful.map(({ point }) => point) };
  }
  const nearest = regions().slice(0, 1);
  const isOpen = regions().some(({ fault }) => fault === UNDECIDED);
  return { regions: nearest, doubtful: [], fault: isOpen ? UNDECIDED : nearest[0]?.fault };
}

/** A poor region can pass its own test by blaming measurement, or by being too wide for its surface. */
const withoutPoor = (regions: readonly Region[]): Region[] =>
  regions.filter(({ misfits }) => regions.every((other) => misfits.better <= RIVAL * other.misfits.typical));
