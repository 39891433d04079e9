// Picks the deviations in a range that `isNash` judges.

import { type Bounds, isWithin, project } from '../../math/bounds.ts';
import { runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { thinned } from '../../math/statistics.ts';
import type { Vector } from '../../math/vectors.ts';
import { scoutingRandom } from './scouting.ts';
import { type GainsOn, inEveryPlace, screen, type Tried, topBy, trialsOf } from './screening.ts';

/** As shares of a range. */
const BESIDE = [0, ...[2, 3, 4, 5, 6].flatMap((power) => [-(16 ** -power), 16 ** -power])];
const MOST_LANDMARKS = 12;

/** Every number in a value, by its path. */
const numbersIn = (value: unknown, path = ''): [string, number][] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, part]) => numbersIn(part, `${path}.${key}`))
    : typeof value === 'number'
      ? [[path, value]]
      : [];

/** The point that deviates least: on each axis, the present value of the parameter that `paramsAt` sets to it. */
export function presentPoint(over: Bounds, paramsAt: (point: Vector) => unknown, params: object): Vector {
  const marks = over.map(([low, high], axis) => low + (high - low) / (Math.PI + axis));
  const [changed, present] = [numbersIn(paramsAt(marks)), new Map(numbersIn(params))];
  const point = marks.map((mark) => present.get(changed.find(([, value]) => value === mark)?.[0] ?? '') ?? 0);
  return project(point, over);
}

/** Points at and just beside the numbers in `landmarks`. A payoff may jump there, as at a rival's price. */
export function pointsBeside(landmarks: object, centre: Vector, over: Bounds): Vector[] {
  const numbers = [...new Set(numbersIn(landmarks).map(([, value]) => value))];
  return over.flatMap(([low, high], axis) => {
    const inRange = numbers.filter((value) => isWithin([value], [[low, high]]));
    return thinned(inRange, MOST_LANDMARKS).flatMap((value) =>
      BESIDE.map((share) => centre.with(axis, value + share * (high - low))),
    );
  });
}

/** Always `FINALISTS` points. Where fewer could gain more than `within`, the first is repeated. */
export async function likeliestDeviations(
  ground: { bounds: Bounds; centre: Vector; hints: Vector[] },
  within: number,
  gainsOn: GainsOn,
): Promise<Vector[]> {
  const [search, tried] = [await trialsOf(gainsOn), [] as Tried[]];
  const [best] = await runSearch(searchAround({ ...ground, random: scoutingRandom() }), async (points) => {
    const batch = await search(points);
    tried.push(...batch);
    return batch.map(({ gain }) => -gain);
  });
  const found = [best?.point ?? ground.centre, ...topBy(tried, 'hope')];
  return inEveryPlace(await screen({ found, visited: tried.map(({ point }) => point), tried }, within, gainsOn));
}
