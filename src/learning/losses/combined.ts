import { addScaled, sum, type Vector, zeros } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import { empiricalRisk, gradientOf, hasExactGradient, type Loss, riskGradient } from './loss.ts';

/** A loss of the data alone, such as a welfare term. Every model is stable under it; only steering can lower it. */
export const dataLoss = <Sample>(lossOf: (sample: Sample) => number): Loss<Sample> =>
  Object.assign((_model: Model, sample: Sample) => lossOf(sample), {
    ignoresModel: true,
    gradient: (model: Model) => zeros(model.length),
    fit: () => ({ add() {}, solve: (start: Model) => start }),
  });

const sumOfVectors = (vectors: Vector[]): Vector => vectors.reduce((total, vector) => addScaled(total, vector, 1));

/** If only one term depends on the model, the sum keeps its fit. */
export function sumOfLosses<Sample>(...terms: [Loss<Sample>, ...Loss<Sample>[]]): Loss<Sample> {
  const fitted = terms.filter((term) => !term.ignoresModel);
  const value = (model: Model, sample: Sample) => sum(terms.map((term) => term(model, sample)));
  const risk = (samples: readonly Sample[]) => ({
    value: (model: Model) => sum(terms.map((term) => empiricalRisk(term, samples).value(model))),
    gradient: (model: Model) => sumOfVectors(terms.map((loss) => riskGradient({ loss }, model, samples))),
  });
  return Object.assign(value, {
    ignoresModel: fitted.length === 0,
    isClassifier: terms.some((term) => term.isClassifier),
    isStepwise: terms.some((term) => term.isStepwise),
    isGradientNumerical: !terms.every(hasExactGradient),
    gradient: (model: Model, sample: Sample) => sumOfVectors(terms.map((term) => gradientOf(term, model, sample))),
    fit: fitted.length <= 1 ? (fitted[0] ?? terms[0]).fit : undefined,
    risk: terms.some((term) => term.risk) ? risk : undefined,
  });
}

/** The risk is the mean loss of whichever group fares worst, however small. One sample's loss is unchanged. */
export function worstGroupLoss<Sample>(loss: Loss<Sample>, groupOf: (sample: Sample) => unknown): Loss<Sample> {
  const risk = (samples: readonly Sample[]) => {
    const byGroup = new Map<unknown, Sample[]>();
    for (const sample of samples) {
      const group = groupOf(sample);
      if (!byGroup.get(group)?.push(sample)) byGroup.set(group, [sample]);
    }
    const groups = [...byGroup.values()];
    const risksAt = (model: Model) => groups.map((group) => empiricalRisk(loss, group).value(model));
    return {
      value: (model: Model) => Math.max(...risksAt(model)),
      gradient(model: Model) {
        const risks = risksAt(model);
        return riskGradient({ loss }, model, groups[risks.indexOf(Math.max(...risks))]);
      },
    };
  };
  const { gradient, isClassifier, isStepwise, isGradientNumerical } = loss;
  return Object.assign((model: Model, sample: Sample) => loss(model, sample), {
    gradient,
    isClassifier,
    isStepwise,
    isGradientNumerical,
    risk,
  });
}
