import { eliminatingLearner } from '../elimination.ts';

/** Its `lipschitz` is that of the performative risk (Kleinberg, Slivkins and Upfal 2008). */
export const lipschitzBandit = eliminatingLearner(
  'Discards models from a grid, knowing only the risk of each model that it deploys',
  (candidates, deployed, riskOf) => new Array<number>(candidates.length).fill(riskOf(deployed)),
);
