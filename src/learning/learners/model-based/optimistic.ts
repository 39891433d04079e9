import type { Bounds } from '../../../math/bounds.ts';
import { boxAround, FEW_STEPS, lengthScale, minimizeAllowed, nearestAllowed } from '../../../math/constraints.ts';
import { thinned } from '../../../math/statistics.ts';
import { distance, type Vector } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { empiricalRisk } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { Confirmation } from '../confirmation.ts';
import { Reservoir } from '../reservoir.ts';
import { findTrialLength, LEAST_SAMPLES } from '../trial-length.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';
import { LocationFamily } from './location-family.ts';

/** Samples that stand for the base distribution: when choosing a trial, and for the estimate, which keeps their error. */
const [TRIAL_STAND_INS, ESTIMATE_STAND_INS] = [100, 300];
/** Every deployment is a search over the model and the shift together. */
const MOST_PARAMETERS = 5;
/** The size of each trial that confirms the estimate, as a share of the samples since the last. */
const TESTING_SHARE = 1 / 4;

type Regression = ReturnType<LocationFamily['fit']>;

/** Jagadeesan, Zrnic and Mendler-Dünner 2022. The base distribution is learnt, unless the problem has a `baseline`. */
export const optimistic = builtInLearner({
  about: 'Deploys the model that is best under the most favourable location family that the data allow',
  settings: {
    sensitivity: real(1, { min: 0, about: 'The most that a number in a sample is thought to move per unit of model' }),
    failure: real(0.05, { min: 1e-12, max: 1, about: 'The accepted chance that the truth leaves the confidence set' }),
    samples: count(30, { min: 2, about: 'The least number of samples from the starting model, which comes first' }),
    patience: real(0.25, { min: 0, about: 'Choose again once what is known of a model has grown by this share' }),
    settle: settleSetting,
  },
  objection: (problem) =>
    problem.start.length > MOST_PARAMETERS
      ? `It searches a confidence set for at most ${MOST_PARAMETERS} parameters, but these models have ${problem.start.length}. Choose "two-stage".`
      : objectionToRelease(problem),
  start(problem, random, { sensitivity, failure, samples: baseSamples, patience, settle }) {
    const { start, baseline } = problem;
    let best = start;
    const confirmation = baseline ? undefined : new Confirmation(problem);
    const recommended = () => confirmation?.nearest(best) ?? best;

    function* plan(): Plan {
      const { length, base, pair } = baseline
        ? { length: 1, base: { model: start, samples: baseline }, pair: [] }
        : yield* findTrialLength(problem, random, Math.max(LEAST_SAMPLES, baseSamples));
      const family = new LocationFamily('optimistic', problem, base, length ** 2, baseline !== undefined);
      const standIns = new Reservoir<Deployment<unknown>>(ESTIMATE_STAND_INS, random);
      const keep = ({ model, samples }: Deployment<unknown>) => {
        for (const sample of samples) standIns.offer(() => ({ model, samples: [sample] }));
      };
      const learnFrom = (trial: Deployment<unknown>) => {
        family.add(trial);
        if (!baseline) keep(trial);
      };
      keep(base);
      pair.forEach(learnFrom);
      let explored = baseline ? lengthScale(start, problem) : length;
      let untested = 0;
      for (;;) {
        const fit = family.fit(thinned(standIns.items, TRIAL_STAND_INS));
        // A trust region, since intervals grow without limit far from the data: at most triple the distance trusted.
        const region = boxAround(start, 3 * explored, problem.bounds);
        const information = fit.logDeterminant - 2 * start.length * Math.log(length);
        const deviations = Math.sqrt(Math.max(0, information - 2 * Math.log(failure)));
        const widths = fit.spreads.map((spread) => sensitivity * length + deviations * spread);
        best = optimisticModel(
          problem,
          family.fit(standIns.items),
          region,
          best,
          widths.map(() => 0),
        );
        const model = optimisticModel(problem, fit, region, best, widths);
        // A wrong family may favour the region's edge however far out that lies, so only a confirmed gain widens it.
        explored = Math.max(explored, distance(recommended(), start));
        const leverage = fit.leverage(model);
        let gathered = 0;
        do {
          const samples = yield { model };
          learnFrom({ model, samples });
          gathered += samples.length;
        } while (gathered * leverage < patience);
        untested += gathered;
        if (confirmation && untested >= LEAST_SAMPLES / TESTING_SHARE) {
          yield* confirmation.test(best, TESTING_SHARE * untested);
          untested = 0;
        }
      }
    }
    return carryOut(plan(), settle, recommended);
  },
});

/**
 * Minimizes the risk jointly over the model and `offsets`: the position, from −1 to 1, of each
 * coordinate of the mean sample within its confidence interval.
 */
function optimisticModel(problem: Problem, fit: Regression, region: Bounds, from: Model, widths: Vector): Model {
  const modelOf = (point: Vector) => nearestAllowed(point.slice(0, from.length), problem);
  const value = (point: Vector) => {
    const model = modelOf(point);
    const relativeError = Math.sqrt(fit.leverage(model));
    const mean = fit
      .meanAt(model)
      .map((centre, index) => centre + point[from.length + index] * widths[index] * relativeError);
    return empiricalRisk(problem.loss, fit.samplesAround(mean)).value(model);
  };
  const offsets: Bounds = widths.map((width) => (width > 0 ? [-1, 1] : [0, 0]));
  // At zero leverage the intervals have no width and the gradient in `offsets` vanishes, so start from both ends.
  const ends = (fit.leverage(from) > 0 ? [0] : [1, -1]).map((first) =>
    minimizeAllowed({ value }, [...from, ...widths.map(() => first)], { bounds: [...region, ...offsets] }, FEW_STEPS),
  );
  return modelOf(ends.reduce((least, end) => (value(end) < value(least) ? end : least)));
}
