import {
  type Example,
  type Loss,
  logisticLoss,
  type Model,
  neuralNetwork,
  type Random,
  score,
  type Vector,
  zeros,
} from 'performative';

/** A kind of score: the log of the odds that an applicant defaults. */
interface Scorer {
  loss: Loss<Example>;
  /** It scores everyone 0, which nobody can game, so the warm-up fit is to the original features. */
  blank: Model;
  score(model: Model, features: Vector): number;
  /** How the score changes with each feature. */
  featureGradient(model: Model, features: Vector): Vector;
}

export const linearScorer = (features: number, penalty: { ridge: number; penalizeIntercept: boolean }): Scorer => ({
  loss: logisticLoss(penalty),
  blank: zeros(features + 1),
  score,
  featureGradient: (model) => model,
});

export function networkScorer(shape: { features: number; hidden: number; ridge: number }, random: Random): Scorer {
  const network = neuralNetwork(shape);
  const outputLayer = -(shape.hidden + 1);
  return { ...network, blank: [...network.initial(random)].fill(0, outputLayer) };
}
