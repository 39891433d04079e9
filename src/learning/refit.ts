import { copy } from '../kernel/copy.ts';
import { assertSynchronous } from '../kernel/errors.ts';
import { withMathRandom } from '../kernel/guards/global-patches.ts';
import type { Random } from '../kernel/random/random.ts';
import { isDiverged } from '../math/bounds.ts';
import { minimizeAllowed, minimizeConvex } from '../math/constraints.ts';
import type { Objective, SearchMemory } from '../math/minimize.ts';
import { thinned } from '../math/statistics.ts';
import { globalMinimum, isRoughAt } from './losses/global-minimum.ts';
import { lossesOf } from './losses/loss.ts';
import { assertNoOverflow } from './losses/search/saturation.ts';
import { localSearch, searchingFit } from './losses/search/searching-fit.ts';
import { divergedIfSeparated } from './losses/search/separation.ts';
import { StepTest } from './losses/steps.ts';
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
 * Makes the refits of one learner, which pass on what they find out about the loss. Each is the problem's own `train`,
 * or else empirical risk minimization. A loss with no fit of its own is searched from the previous model, and
 * everywhere if it has steps or `isGlobal`.
 */
export function refitsFor<Sample, M>(
  problem: Problem<Sample, M>,
  random: Random,
  isGlobal = false,
): () => Refit<Sample, M> {
  const { train } = problem;
  if (train) return () => byTraining(problem, train, random);
  // Without `train`, a platform accepts only lists of numbers.
  const ofNumbers = problem as Problem<Sample, unknown> as Problem<Sample>;
  return byMinimizing(ofNumbers, random, isGlobal) as () => Refit<Sample, unknown> as () => Refit<Sample, M>;
}

/** A search takes more steps than this to follow a loss's tail, or to stall at a wall. */
const QUICK_SEARCH = 10;

function byMinimizing<Sample>(problem: Problem<Sample>, random: Random, isGlobal: boolean): () => Refit<Sample, Model> {
  const { loss, simplex, start, bounds } = problem;
  const memory: SearchMemory = {};
  const searchLocally = localSearch(loss, memory);
  const stepTest = new StepTest(problem);
  function search(risk: Objective, previous: Model, _bounds: unknown, samples: readonly Sample[]): Model {
    // A library loss's own fit knows only boxes.
    const { value, gradient } = risk;
    if (loss.fit && loss.checksSamples && gradient) return minimizeConvex({ value, gradient }, previous, problem);
    const local = simplex ? minimizeAllowed(risk, previous, problem) : searchLocally(risk, previous, bounds, samples);
    if (loss.fit || isDiverged(local)) return local;
    const looksEverywhere = isGlobal || isRoughAt(risk, local, problem) || stepTest.add(samples).hasSteps();
    const best = looksEverywhere ? globalMinimum(problem, samples, local, random) : local;
    if (simplex || !(looksEverywhere || (memory.steps ?? 0) > QUICK_SEARCH)) return best;
    const model = divergedIfSeparated(loss, samples, best, bounds);
    if (model === best) assertNoOverflow(loss, samples, best, bounds);
    return model;
  }
  return () => {
    const fit = (!simplex && loss.fit?.(start.length)) || searchingFit(loss, search);
    return { add: (sample) => fit.add(sample), solve: (previous) => fit.solve(previous, bounds) };
  };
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
