// A search on a few seeds finds the best of a smooth payoff. With one that is won or lost, as in an auction, it fits
// those seeds. So wherever noise may hide a gain, more seeds screen all the ground that the search covered, and the
// finalists are spread over what is left.

import { boxOf } from '../../math/bounds.ts';
import { indexOfLargest, standardError, thinned } from '../../math/statistics.ts';
import { distance, mean, type Vector } from '../../math/vectors.ts';

export const FINALISTS = 6;
const [PILOTED, SCREENED] = [5, 24];
/** Each stage's seeds, and the 99% point of Student's t for so many. */
const SEARCH = { seeds: 4, optimism: 4.5 };
export const SCREEN = { seeds: 32, optimism: 2.5 };
const RUN_OFF = { seeds: 256, optimism: 2.3 };
/** Enough to show the noise. With this optimism, hope is about what a search on one seed could overlook. */
const PILOT = { ...SEARCH, seeds: 16 };

/** For so many seeds: what a point gains on each. */
export type GainsOn = (seeds: number) => Promise<(point: Vector) => Promise<number[]>>;

export interface Tried {
  point: Vector;
  gain: number;
  /** The most that it might gain, for all that its seeds can tell. */
  hope: number;
}

export async function trialsOf(gainsOn: GainsOn, { seeds, optimism } = SEARCH) {
  const gainsAt = await gainsOn(seeds);
  return (points: readonly Vector[]): Promise<Tried[]> =>
    Promise.all(
      points.map(async (point) => {
        const gains = await gainsAt(point);
        return { point, gain: mean(gains), hope: mean(gains) + optimism * standardError(gains) };
      }),
    );
}

export const topBy = (tried: readonly Tried[], part: 'gain' | 'hope'): Vector[] =>
  tried
    .filter((one) => one[part] > -Infinity)
    .sort((a, b) => b[part] - a[part])
    .slice(0, 1)
    .map(({ point }) => point);

/** Adds, up to `count` in all, whichever of the others lies farthest from those chosen. */
function spreadFrom(first: readonly Vector[], others: readonly Vector[], count: number): Vector[] {
  const [chosen, box] = [[...new Set(first)], boxOf([...first, ...others])];
  const inBox = (point: Vector) => point.map((value, axis) => value / (box[axis][1] - box[axis][0] || 1));
  while (chosen.length < count) {
    const gaps = others.map((point) => Math.min(...chosen.map((one) => distance(inBox(point), inBox(one)))));
    const farthest = indexOfLargest(gaps);
    if (!(gaps[farthest] > 0)) break;
    chosen.push(others[farthest]);
  }
  return chosen;
}

/** A measure has the same components in every case, so the first fills any empty places. */
export const inEveryPlace = <Item>(finalists: readonly Item[]): Item[] =>
  Array.from({ length: FINALISTS }, (_, place) => finalists[place] ?? finalists[0]);

interface Ground {
  found: Vector[];
  visited: readonly Vector[];
  /** Those that the search measured by `trialsOf`. */
  tried?: readonly Tried[];
  /** How many samples a run has, if known. With few, a gain may show on some seeds only, and leave no noise elsewhere. */
  samples?: number;
}

/** What a search found and, if noise may hide a gain among the points that it visited, others up to `FINALISTS` in all. */
export async function screen(ground: Ground, within: number, gainsOn: GainsOn): Promise<Vector[]> {
  const { found, visited, samples = Infinity } = ground;
  const pilot = await (await trialsOf(gainsOn, PILOT))(thinned(visited, PILOTED));
  const isNoisy = [...pilot, ...(ground.tried ?? [])].some(({ gain, hope }) => hope > Math.max(gain, within));
  if (!isNoisy && samples >= SCREEN.seeds) return found;
  const tried = ground.tried ?? (await (await trialsOf(gainsOn))(thinned(visited, 2 * SCREENED)));
  const hopefulIn = (some: readonly Tried[]) => some.filter(({ hope }) => hope > within).map(({ point }) => point);
  const all = [...pilot, ...tried];
  // A few seeds may all agree by chance. So places also go to points that the most noise seen could lift, then to any.
  const margin = Math.max(0, ...all.map(({ gain, hope }) => hope - gain || 0));
  const liftable = hopefulIn(all.map((one) => ({ ...one, hope: one.gain + margin })));
  const hopeful = spreadFrom(spreadFrom(found, hopefulIn(all), SCREENED / 3), liftable, (2 * SCREENED) / 3);
  let screened = await (await trialsOf(gainsOn, SCREEN))(spreadFrom(hopeful, visited, SCREENED));
  // If most lie within noise of the tolerance, the finalists would be chosen by luck, and then need thousands of seeds each.
  const open = screened.filter(({ gain, hope }) => hope > within && 2 * gain - hope < within);
  if (open.length > SCREENED / 2) {
    const points = spreadFrom(topBy(screened, 'gain'), hopefulIn(screened), SCREENED / 2);
    screened = await (await trialsOf(gainsOn, RUN_OFF))(points);
  }
  return spreadFrom([...topBy(screened, 'gain'), ...found], hopefulIn(screened), FINALISTS);
}
