// The claims of each built-in scenario, under the name that it has in index.ts.
export { default as meanEstimation } from './retraining/mean-estimation/claims.ts';
