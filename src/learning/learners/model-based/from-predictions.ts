import { copy, isPlainObject } from '../../../kernel/copy.ts';
import { FEW_STEPS, minimizeAllowed } from '../../../math/constraints.ts';
import type { Objective } from '../../../math/minimize.ts';
import { thinned } from '../../../math/statistics.ts';
import { addScaled, type Vector, zeros } from '../../../math/vectors.ts';
import { builtInLearner, UnsuitableLearner } from '../../learner.ts';
import type { Example } from '../../losses/linear.ts';
import { condensed, empiricalRisk, riskGradient } from '../../losses/loss.ts';
import { type Model, score } from '../../model.ts';
import type { Problem } from '../../problem.ts';
import { retraining } from '../retraining/retrain.ts';
import { objectionToRelease } from '../trials.ts';
import { PredictionRegression } from './prediction-effect.ts';

const MOST_STAND_INS = 250;
/** The largest standard error at which the effect is used. For scale, an effect of 1 is fully self-fulfilling. */
const LARGEST_ERROR = 0.25;

/** The optimum is sought again once the samples have grown by this factor, since till then it barely moves. */
const GROWTH = 1.1;

const LABEL_STEP = 1e-4;

/** `prediction` is what the person was shown, if not the model's score. */
type Shown = Example & { prediction?: number };

/** A sample, and the prediction behind it. */
interface Seen {
  sample: Shown;
  prediction: number;
}

function asExample(sample: unknown, dimension: number): Shown {
  if (isPlainObject(sample) && typeof sample.label === 'number' && Array.isArray(sample.features)) {
    const { length } = sample.features;
    if (length === dimension || length === dimension - 1) return sample as Partial<Shown> as Shown;
  }
  throw new UnsuitableLearner(
    'from-predictions',
    'It needs samples { features, label } for a linear model: one parameter a feature, and perhaps an intercept.',
  );
}

/** The performative risk, if these people's outcomes follow the regression. */
function predictedRisk(
  problem: Problem,
  seen: readonly Seen[],
  { effect, weights }: { effect: number; weights: Vector },
): Objective {
  const { loss } = problem;
  // Antithetic residuals: each is both added and subtracted, which keeps the noise's size and cancels its sample mean.
  const unswayed = seen.flatMap(({ sample: { features, label, ...rest }, prediction }) => {
    const direct = score(weights, features);
    const noise = label - direct - effect * prediction;
    return [direct + noise, direct - noise].map((label) => ({ features, label, prediction, ...rest }));
  });
  const people = condensed<(typeof unswayed)[number]>(loss, unswayed).map((sample) => ({
    unswayed: sample.label,
    sample,
  }));
  const samplesUnder = (model: Model) =>
    people.map(({ unswayed, sample }) => {
      sample.prediction = score(model, sample.features);
      sample.label = unswayed + effect * sample.prediction;
      return sample;
    });
  return {
    value: (model) => empiricalRisk(loss, samplesUnder(model)).value(model),
    gradient(model) {
      const samples = samplesUnder(model);
      const learning = riskGradient(problem, model, samples);
      const steering = zeros(model.length);
      for (const sample of samples) {
        const { features, label } = sample;
        sample.label = label + LABEL_STEP;
        const above = loss(model, sample);
        sample.label = label - LABEL_STEP;
        const rise = above - loss(model, sample);
        for (let index = 0; index < steering.length; index++) steering[index] += rise * (features[index] ?? 1);
      }
      return addScaled(learning, steering, effect / (2 * LABEL_STEP * people.length));
    },
  };
}

/** Mendler-Dünner, Ding and Wang 2022. While the effect is not identified it retrains, which varies its predictions. */
export const fromPredictions = builtInLearner({
  about: 'Regresses outcomes on features and the predictions shown, and deploys the optimum given that effect',
  followsGradient: true,
  settings: {},
  objection(problem) {
    const remedy = 'Choose "performative-gradient".';
    if (problem.loss.risk) return `It needs a loss that is a mean over samples. ${remedy}`;
    if (problem.loss.isClassifier)
      return `It takes outcomes to be linear in the prediction, which classes are not. ${remedy}`;
    return objectionToRelease(problem);
  },
  start(problem, random) {
    const regression = new PredictionRegression();
    const fallback = retraining(problem, random);
    let found = regression.estimate();
    let round: Seen[] = [];
    let recent: readonly Seen[] = [];
    let model = problem.start;
    let count = 0;
    let solved = { model, count };
    return {
      observe(sample, origin = model) {
        const example = asExample(sample, model.length);
        const prediction = example.prediction ?? score(origin, example.features);
        regression.add(example, prediction);
        round.push({ sample: copy(example), prediction });
      },
      update() {
        if (round.length === 0) return undefined;
        const samples = round;
        round = [];
        count += samples.length;
        recent = [...recent, ...thinned(samples, MOST_STAND_INS)].slice(-MOST_STAND_INS);
        found = regression.estimate();
        if (!found.identified || found.standardError > LARGEST_ERROR) {
          for (const { sample, prediction } of samples) fallback.observe({ ...sample, prediction }, model);
          model = fallback.update() ?? model;
          return model;
        }
        if (count >= GROWTH * solved.count)
          solved = { model: minimizeAllowed(predictedRisk(problem, recent, found), model, problem, FEW_STEPS), count };
        model = solved.model;
        return model;
      },
      adopt(deployed) {
        model = deployed;
      },
      findings: () => ({ identified: Number(found.identified), ...(found.identified && { effect: found.effect }) }),
    };
  },
});
