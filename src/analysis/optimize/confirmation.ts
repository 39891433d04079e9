import type { Estimate } from '../../math/statistics.ts';
import { addScaled, type Vector } from '../../math/vectors.ts';
import type { Stored } from '../../scenario/resolve.ts';
import { meanOverSeeds } from '../series/intervals.ts';
import { type Candidates, lineThrough } from './candidates.ts';

/** One parameter from end to end, with the others at their best. */
export interface Slice {
  /** `isTied`: it is not worse than the best beyond chance. */
  points: { at: Stored; value: Estimate; isTied: boolean }[];
  scale: 'linear' | 'log' | 'list';
}

export interface Rival {
  params: Record<string, Stored>;
  value: Estimate;
}

const MOST_RIVALS = 4;
/** As a share of a range. */
const FAR_APART = 0.2;
/** A smaller relative difference may be rounding error. */
const ROUNDING = 1e-9;

/** Compares the winner with other points on fresh seeds, at 95% for all the comparisons together (Bonferroni). */
export async function confirm(
  candidates: Candidates,
  winner: Vector,
  finalists: readonly Vector[],
  replicates: number,
) {
  const { axes } = candidates;
  const lines = axes.map((_, index) =>
    candidates.distinct([winner, ...lineThrough(winner, axes, index)]).sort((a, b) => a[index] - b[index]),
  );
  const far = farFrom(candidates, winner, finalists);
  const points = [winner, ...lines.flat(), ...far];
  const seeds = candidates.freshSeeds(replicates);
  const [costs, endings] = [await candidates.costs(points, seeds), await candidates.run(points, seeds)];
  const [own] = costs;
  const confidence = 1 - 0.05 / (candidates.distinct(points).length - 1);
  const least = ROUNDING * Math.abs(meanOverSeeds(own).value);
  const values = candidates.meansOf(endings);
  const outcomes = points.map((point, at) => {
    const differences = addScaled(costs[at], own, -1).filter((_, seed) => !Number.isNaN(own[seed]));
    // A point that ends on no number where the winner has one is ruled out.
    const excess = meanOverSeeds(differences.some(Number.isNaN) ? [] : differences, confidence);
    return { point, params: candidates.settingAt(point), value: values[at], excess, isTied: excess.low <= least };
  });
  const outcomeAt = (point: Vector) => outcomes[points.indexOf(point)];

  const slices = axes.flatMap((axis, index): [string, Slice][] => {
    const line = lines[index]
      .map(outcomeAt)
      .map(({ params, value, isTied }) => ({ at: params[axis.name], value, isTied }));
    const scale = 'values' in axis ? 'list' : axis.log ? 'log' : 'linear';
    return line.length > 1 ? [[axis.name, { points: line, scale }]] : [];
  });
  const rivals = far
    .map(outcomeAt)
    .flatMap(({ params, value, isTied }): Rival[] => (isTied ? [{ params, value }] : []));
  const better = outcomes.filter(({ excess }) => excess.high < -least).sort((a, b) => a.excess.value - b.excess.value);
  return { winner, slices: Object.fromEntries(slices), rivals, better: better.at(0)?.point };
}

/** The first few finalists that are far from the winner and from each other. */
function farFrom(candidates: Candidates, winner: Vector, finalists: readonly Vector[]): Vector[] {
  const areApart = (a: Vector, b: Vector) =>
    candidates.axes.some((axis, index) => {
      const moved = a.with(index, b[index]);
      return (
        candidates.distinct([a, moved]).length > 1 && ('values' in axis || Math.abs(a[index] - b[index]) > FAR_APART)
      );
    });
  const kept = [winner];
  for (const point of finalists) {
    if (kept.length <= MOST_RIVALS && kept.every((other) => areApart(point, other))) kept.push(point);
  }
  return kept.slice(1);
}
