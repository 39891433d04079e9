import { copy } from '../kernel/copy.ts';
import { assertSynchronous } from '../kernel/errors.ts';
import { withMathRandom } from '../kernel/guards/global-patches.ts';
import type { Random } from '../kernel/random/random.ts';
import { isDiverged } from '../math/bounds.ts';
import { minimizeAllowed, minimizeConvex } from '../math/constraints.ts';
import { thinned } from '../math/statistics.ts';
import { globalMinimum, isRoughAt } from './losses/global-minimum.ts';
import { lossesOf, searchingFit } from './losses/loss.ts';
import type { Model } from './model.ts';
import { modelSpaceOf } from './model-space.ts';
import type { Problem } from './problem.ts';

/** One refit of a platform's model, to the samples added so far. */
export interface Refit<Sample, M> {
  add(sample: Sample): void;
  /** Needs at least one sample. More may be added afterwards. */
  solve(previous: M): M;
}

/**
 * The problem's own `train`, or else empirical risk minimization. Retraining and every analysis refit by this.
 * A loss with no fit of its own is searched from the previous model, and everywhere if it is rough or `isGlobal`.
 */
export function refitFor<Sample, M>(problem: Problem<Sample, M>, random: Random, isGlobal = false): Refit<Sample, M> {
  if (problem.train) return byTraining(problem, problem.train, random);
  // Without `train`, a platform accepts only lists of numbers.
  const ofNumbers = problem as Problem<Sample, unknown> as Problem<Sample>;
  return byMinimizing(ofNumbers, random, isGlobal) as Refit<Sample, unknown> as Refit<Sample, M>;
}

function byMinimizing<Sample>(problem: Problem<Sample>, random: Random, isGlobal: boolean): Refit<Sample, Model> {
  const { loss, simplex, start, bounds } = problem;
  const fit =
    (!simplex && loss.fit?.(start.length)) ||
    searchingFit(loss, (risk, previous, _bounds, samples) => {
      // A library loss's own fit knows only boxes.
      const { value, gradient } = risk;
      if (loss.fit && loss.checksSamples && gradient) return minimizeConvex({ value, gradient }, previous, problem);
      const local = minimizeAllowed(risk, previous, problem);
      if (loss.fit || isDiverged(local) || !(isGlobal || isRoughAt(risk, local, problem))) return local;
      return globalMinimum(problem, samples, local, random);
    });
  return { add: (sample) => fit.add(sample), solve: (previous) => fit.solve(previous, bounds) };
}

/** So many samples show whether `train` has changed the previous model. */
const WITNESSES = 16;

function byTraining<Sample, M>(
  problem: Problem<Sample, M>,
  train: NonNullable<Problem<Sample, M>['train']>,
  random: Random,
): Refit<Sample, M> {
  const samples: Sample[] = [];
  const space = modelSpaceOf(problem);
  return {
    add: (sample) => void samples.push(copy(sample)),
    solve(previous) {
      // Plain data is copied, but an instance of a class is shared, and people may still be answering it.
      const witnesses = previous === null ? [] : thinned(samples, WITNESSES);
      const losses = () => String(lossesOf(problem.loss, previous, witnesses));
      const before = losses();
      const model = withMathRandom(random, () => train(copy(samples), copy(previous), random));
      assertSynchronous(model);
      if (losses() !== before) {
        throw new TypeError('`train` changed the previous model, which is still in use. Build and return a new one.');
      }
      return space.nearest(space.checked(model, 'The model that `train` returned'));
    },
  };
}
