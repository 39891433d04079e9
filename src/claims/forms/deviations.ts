// Picks the deviations in a range that `isNash` judges. A search on a few seeds finds the best of a smooth payoff. With
// one that is won or lost, as in an auction, it fits those seeds. So wherever noise may hide a gain, more seeds screen
// the whole range, and the finalists are spread over what is left.

import { type Bounds, boxOf, project } from '../../math/bounds.ts';
import { runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { indexOfLargest, standardError } from '../../math/statistics.ts';
import { distance, mean, type Vector, zeros } from '../../math/vectors.ts';
import { scoutingRandom } from './scouting.ts';

export const FINALISTS = 6;
const SCREENED = 24;
/** Each stage's seeds, and the 99% point of Student's t for so many. */
const SEARCH = { seeds: 4, optimism: 4.5 };
const SCREEN = { seeds: 32, optimism: 2.5 };

/** For so many seeds: what a deviation gains on each. */
type GainsOn = (seeds: number) => Promise<(point: Vector) => Promise<number[]>>;

interface Tried {
  point: Vector;
  gain: number;
  /** The most that it might gain, for all that its seeds can tell. */
  hope: number;
}

async function trialsOf(gainsOn: GainsOn, { seeds, optimism }: typeof SEARCH) {
  const gainsAt = await gainsOn(seeds);
  return (points: readonly Vector[]): Promise<Tried[]> =>
    Promise.all(
      points.map(async (point) => {
        const gains = await gainsAt(point);
        return { point, gain: mean(gains), hope: mean(gains) + optimism * standardError(gains) };
      }),
    );
}

const topBy = (tried: readonly Tried[], part: 'gain' | 'hope'): Vector[] =>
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

/** Always `FINALISTS` points. Where fewer could gain more than `within`, the first is repeated. */
export async function likeliestDeviations(over: Bounds, within: number, gainsOn: GainsOn): Promise<Vector[]> {
  const [search, tried] = [await trialsOf(gainsOn, SEARCH), [] as Tried[]];
  const centre = project(zeros(over.length), over);
  const [found] = await runSearch(searchAround({ centre, bounds: over, random: scoutingRandom() }), async (points) => {
    const batch = await search(points);
    tried.push(...batch);
    return batch.map(({ gain }) => -gain);
  });
  let finalists = [found?.point ?? centre, ...topBy(tried, 'hope')];

  const hopefulIn = (some: readonly Tried[]) => some.filter(({ hope }) => hope > within).map(({ point }) => point);
  if (tried.some(({ gain, hope }) => gain <= within && hope > within)) {
    const screen = await trialsOf(gainsOn, SCREEN);
    // A few seeds may all agree by chance, so some of the places go to points that showed no hope.
    const hopeful = spreadFrom(finalists, hopefulIn(tried), SCREENED / 2);
    const everywhere = tried.map(({ point }) => point);
    const screened = await screen(spreadFrom(hopeful, everywhere, SCREENED));
    finalists = spreadFrom([...topBy(screened, 'gain'), ...finalists], hopefulIn(screened), FINALISTS);
  }
  return Array.from({ length: FINALISTS }, (_, place) => finalists[place] ?? finalists[0]);
}
