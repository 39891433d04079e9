// Spreads draws along a ridge. A surface holds only near its runs, so its draws stop where a curved ridge leaves them.
// Each draw is exchanged for a twin: a setting, reached from a random place, that gives the same run on the same seed.

import type { Vector } from '../../../math/vectors.ts';
import type { Profile } from './intervals.ts';
import type { Region, Setting } from './waves.ts';

/** Twins differ by less than this many standard errors of the fit. */
const LIKENESS = 0.5;
/** If none of so many draws has a twin, the runs are too rough in the parameters for a descent to find one. */
const FIRST_TRIES = 8;

export async function alongRidges(
  { data, scout, random }: Setting,
  { misfits }: Region,
  profiles: readonly Profile[],
  draws: readonly Vector[],
): Promise<readonly Vector[]> {
  if (!profiles.some(({ isOnRidge }) => isOnRidge)) return draws;
  // A run's misfit holds the noise of each cell twice: its own, and that of the data.
  const tolerance = (LIKENESS ** 2 * misfits.typical) / (2 * data.history.length);
  const twinOf = (draw: Vector) => {
    const origin = draw.map((share, axis) => (profiles[axis].isOnRidge ? random.uniform() : share));
    return scout.twinOf(draw, origin, tolerance);
  };
  const twins = await Promise.all(draws.slice(0, FIRST_TRIES).map(twinOf));
  if (twins.some(Boolean)) twins.push(...(await Promise.all(draws.slice(FIRST_TRIES).map(twinOf))));
  return draws.map((draw, at) => twins[at] ?? draw);
}
