import { eliminatingLearner } from '../elimination.ts';

/** Its `lipschitz` is the loss's Lipschitz constant in the data, times the sensitivity. */
export const confidenceBounds = eliminatingLearner(
  "Discards models from a grid, scoring every one of them on each deployment's data",
  (candidates, _deployed, riskOf) => candidates.map((model) => riskOf(model)),
);
