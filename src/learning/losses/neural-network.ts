import { checkOptions, InputError } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { minimize } from '../../math/minimize.ts';
import { dot, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Example } from './linear.ts';
import { logLoss, logLossSlope } from './logistic.ts';
import type { Loss } from './loss.ts';
import { searchingFit } from './search/searching-fit.ts';
import { squaredError, squaredErrorSlope } from './squared.ts';

export interface NetworkOptions {
  features: number;
  /** The number of tanh units. Default 4. */
  hidden?: number;
  /** Cross-entropy for labels from 0 to 1 (the default), or half the squared error. */
  output?: 'logistic' | 'squared';
  /** Adds ridge / 2 × |model|² to the loss. */
  ridge?: number;
}

/** A model holds each hidden unit's weights and bias in turn, then the output's weights and bias. */
export interface NeuralNetwork {
  readonly loss: Loss<Example>;
  /** Random first weights: equal ones would keep all units alike. */
  initial(random: Random): Model;
  /** For a logistic output, the log of the odds. */
  score(model: Model, features: Vector): number;
  /** How the score changes with each feature, which is what someone gaming it follows. */
  featureGradient(model: Model, features: Vector): Vector;
}

/** A network's loss may have no minimum, so its fit takes at most this many steps from the last model. */
const TRAINING_STEPS = 100;

/** A network with one hidden layer, whose loss is not convex. */
export function neuralNetwork(options: NetworkOptions): NeuralNetwork {
  const {
    features: width,
    hidden = 4,
    output = 'logistic',
    ridge = 0,
  } = checkOptions('neuralNetwork', options, ['features', 'hidden', 'output', 'ridge']);
  if (![width, hidden].every((count) => Number.isInteger(count) && count > 0) || !(ridge >= 0)) {
    throw new InputError(
      `A network needs positive whole numbers of features and hidden units and a ridge of 0 or more, but has ${width}, ${hidden} and ${ridge}.`,
    );
  }
  const stride = width + 1;
  const outputs = hidden * stride;
  const size = outputs + hidden + 1;
  const isClassifier = output === 'logistic';
  const lossAt = isClassifier ? logLoss : squaredError;
  const slopeAt = isClassifier ? logLossSlope : squaredErrorSlope;
  /** Left by the latest call of `score`. */
  const activations = new Float64Array(hidden);

  function score(model: Model, features: Vector): number {
    if (model.length !== size || features.length !== width) {
      throw new RangeError(
        `This network takes ${size} parameters and ${width} features, but got ${model.length} and ${features.length}.`,
      );
    }
    let total = model[size - 1];
    for (let unit = 0; unit < hidden; unit++) {
      let input = model[unit * stride + width];
      for (let index = 0; index < width; index++) input += model[unit * stride + index] * features[index];
      activations[unit] = Math.tanh(input);
      total += model[outputs + unit] * activations[unit];
    }
    return total;
  }

  const unitSlope = (model: Model, unit: number) => model[outputs + unit] * (1 - activations[unit] ** 2);

  function gradient(model: Model, { features, label }: Example): Vector {
    const slope = slopeAt(score(model, features), label);
    const result = scale(model, ridge);
    result[size - 1] += slope;
    for (let unit = 0; unit < hidden; unit++) {
      const inner = slope * unitSlope(model, unit);
      for (let index = 0; index < width; index++) result[unit * stride + index] += inner * features[index];
      result[unit * stride + width] += inner;
      result[outputs + unit] += slope * activations[unit];
    }
    return result;
  }

  const value = (model: Model, { features, label }: Example) =>
    lossAt(score(model, features), label) + (ridge / 2) * dot(model, model);
  const fit = () =>
    searchingFit(loss, (risk, start, bounds) => minimize(risk, start, bounds, { mostSteps: TRAINING_STEPS }));
  const loss: Loss<Example> = Object.assign(value, { gradient, fit, isClassifier });

  return {
    loss,
    score,
    initial: (random) => [
      ...random.normals(outputs, 0, 1 / Math.sqrt(stride)),
      ...random.normals(hidden, 0, 1 / Math.sqrt(hidden)),
      0,
    ],
    featureGradient(model, features) {
      score(model, features);
      const result = zeros(width);
      for (let unit = 0; unit < hidden; unit++) {
        const inner = unitSlope(model, unit);
        for (let index = 0; index < width; index++) result[index] += inner * model[unit * stride + index];
      }
      return result;
    },
  };
}
