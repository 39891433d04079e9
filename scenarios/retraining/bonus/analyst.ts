import { addScaled, type Deployment, dot, type Example, type FittedMap } from 'performative';

const meanFeature = ({ samples }: Deployment<Example>, index: number) =>
  samples.reduce((total, { features }) => total + features[index], 0) / samples.length;

/** The analyst's belief: each feature rises in proportion to its own weight, and gaming leaves performance alone. */
export function gamingIsEmpty(deployments: readonly Deployment<Example>[]): FittedMap<Example> {
  const base = deployments[deployments.length - 1];
  const rates = base.model.map((weight, index) => {
    const usual = meanFeature(base, index);
    const raises = deployments.map(({ model }) => model[index] - weight);
    const rises = deployments.map((deployment) => meanFeature(deployment, index) - usual);
    // At a bound, every trial may have had the same weight.
    return dot(raises, rises) / (dot(raises, raises) || 1);
  });
  return (model) => {
    const shift = addScaled(model, base.model, -1).map((raise, index) => raise * rates[index]);
    return base.samples.map(({ features, label }) => ({ features: addScaled(features, shift, 1), label }));
  };
}
