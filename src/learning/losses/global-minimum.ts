// A local search stops on a plateau of a 0-1 loss, or in the nearest of several valleys. This one looks everywhere.

import type { Bounds } from '../../math/bounds.ts';
import { type Constraints, minimizeAllowed, nearestAllowed } from '../../math/constraints.ts';
import { FEW_PARAMETERS, type Objective } from '../../math/minimize.ts';
import { type Draws, runSearchNow } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { thinned } from '../../math/statistics.ts';
import { addScaled, scale } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import { everyNumber } from '../sample-vectors.ts';
import { empiricalRisk, type Loss } from './loss.ts';

/** So many samples are enough to tell basins apart, and fewer to find a well that random chords have missed. */
const [SURVEYED, SURVEYED_IF_CONVEX] = [2000, 100];
const CHORDS = 16;
/** So many thresholds are tried for a rough loss of one parameter, and as many again by the search. */
const CUTS = 120;

/** The risk is a step function here: a tiny move leaves it exactly as it is. */
export function isRoughAt(risk: Objective, model: Model, allowed: Constraints): boolean {
  if (risk.preview && !isRoughAt({ value: risk.preview }, model, allowed)) return false;
  const here = risk.value(model);
  const isLevel = (share: number) => {
    const moved = model.map((value, index) => value + (share * Math.max(1, Math.abs(value))) / (index + 1));
    const near = nearestAllowed(moved, allowed);
    return near.some((value, index) => value !== model[index]) && risk.value(near) === here;
  };
  return [1e-6, -1e-6].some(isLevel);
}

/** The best of all allowed models for these samples. It is `local`, a local minimum, unless another is better. */
export function globalMinimum<Sample>(
  problem: Constraints & { loss: Loss<Sample> },
  samples: readonly Sample[],
  local: Model,
  random: Draws,
): Model {
  const { loss, bounds, simplex } = problem;
  if (loss.ignoresModel) return local;
  const riskOn = (count: number) => {
    const { value } = empiricalRisk(loss, thinned(samples, count));
    return (point: Model) => value(nearestAllowed(point, problem));
  };
  const isPlain =
    !isRoughAt({ value: riskOn(SURVEYED / 4) }, local, problem) &&
    looksConvex(riskOn(SURVEYED / 4), local, problem, random);
  if (isPlain && local.length > FEW_PARAMETERS) return local;

  const valueAt = riskOn(isPlain ? SURVEYED_IF_CONVEX : SURVEYED);
  const box: Bounds = bounds ?? local.map(() => (simplex ? [0, 1] : [-Infinity, Infinity]));
  // Plateaus hide the dips between them from a search. The steps usually lie at numbers in the samples.
  const cuts = () =>
    thinned(
      thinned(samples, SURVEYED)
        .flatMap(everyNumber.toVector)
        .sort((a, b) => a - b),
      2 * CUTS,
    );
  const grid = !isPlain && local.length === 1 ? { hints: [...new Set(cuts())].map((cut) => [cut]), budget: CUTS } : {};
  const [best] = runSearchNow(searchAround({ centre: local, bounds: box, random, ...grid }), valueAt);
  if (!best || !(best.value < valueAt(local) - 1e-9 * Math.abs(best.value))) return local;
  const risk = empiricalRisk(loss, samples);
  const found = nearestAllowed(best.point, problem);
  // The least risk of a few samples is not that of all.
  if (isPlain && risk.value(found) >= risk.value(local)) return local;
  const rival = minimizeAllowed(risk, found, problem);
  return risk.value(rival) < risk.value(local) ? rival : local;
}

function looksConvex(valueAt: (point: Model) => number, centre: Model, allowed: Constraints, random: Draws): boolean {
  const size = Math.max(1, ...centre.map(Math.abs));
  const here = valueAt(centre);
  return Array.from({ length: CHORDS }, (_, chord) => size * 2 ** (chord / 2 - 4)).every((reach) => {
    const moved = centre.map((value) => value + reach * random.normal());
    const end = nearestAllowed(moved, allowed);
    const [middle, far] = [valueAt(scale(addScaled(centre, end, 1), 0.5)), valueAt(end)];
    return middle <= (here + far) / 2 + 1e-9 * Math.abs(far);
  });
}
