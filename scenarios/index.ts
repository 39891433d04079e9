export { default as election } from './forecasts/election/scenario.ts';
export { default as biasedCoin } from './retraining/biased-coin/scenario.ts';
export { default as credit } from './retraining/credit/scenario.ts';
export { default as meanEstimation } from './retraining/mean-estimation/scenario.ts';
export { default as watchTime } from './retraining/watch-time/scenario.ts';
