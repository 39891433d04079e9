import type { Random } from '../../kernel/random/random.ts';
import { empiricalRisk } from '../../learning/losses/loss.ts';
import type { Model } from '../../learning/model.ts';
import type { Problem } from '../../learning/problem.ts';
import { refitFor } from '../../learning/refit.ts';
import { nearestAllowed } from '../../math/constraints.ts';
import { runSearchNow } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { thinned } from '../../math/statistics.ts';

/** So many samples are enough to tell basins apart. */
const SURVEYED = 1000;

/**
 * The best fit among all allowed models. Retraining searches from the previous model, and so stops on a plateau of a
 * 0-1 loss, or in the nearest of several valleys. A problem's own `train`, or a loss's own fit, is taken as it is.
 */
export function globalRefit<Sample, M>(
  problem: Problem<Sample, M>,
  samples: readonly Sample[],
  previous: M,
  random: Random,
): M {
  const fit = refitFor(problem, random);
  for (const sample of samples) fit.add(sample);
  const local = fit.solve(previous);
  if (problem.train || problem.loss.fit) return local;

  // Without `train`, a platform accepts only lists of numbers.
  const { loss, bounds, simplex } = problem as Problem<Sample, unknown> as Problem<Sample>;
  const centre = local as Model;
  const box = bounds ?? centre.map(() => (simplex ? [0, 1] : [-Infinity, Infinity]));
  const surveyed = empiricalRisk(loss, thinned(samples, SURVEYED));
  const [best] = runSearchNow(searchAround({ centre, bounds: box, random }), (point) =>
    surveyed.value(nearestAllowed(point, problem)),
  );
  const { value } = empiricalRisk(loss, samples);
  const rival = best && nearestAllowed(best.point, problem);
  return rival && value(rival) < value(centre) ? fit.solve(rival as M) : local;
}
