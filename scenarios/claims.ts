// The claims of each built-in scenario, under the name that it has in index.ts.

export { default as dataStrike } from './collective/data-strike/claims.ts';
export { default as gradientControl } from './collective/gradient-control/claims.ts';
export { default as playlists } from './collective/playlists/claims.ts';
export { default as signalPlanting } from './collective/signal-planting/claims.ts';
export { default as textSignal } from './collective/text-signal/claims.ts';
export { default as whoJoins } from './collective/who-joins/claims.ts';
export { default as lending } from './fairness/lending/claims.ts';
export { default as policing } from './fairness/policing/claims.ts';
export { default as retention } from './fairness/retention/claims.ts';
export { default as adAuction } from './feedback/ad-auction/claims.ts';
export { default as creators } from './feedback/creators/claims.ts';
export { default as dynamicBenchmark } from './feedback/dynamic-benchmark/claims.ts';
export { default as labelFeedback } from './feedback/label-feedback/claims.ts';
export { default as modelCollapse } from './feedback/model-collapse/claims.ts';
export { default as recommender } from './feedback/recommender/claims.ts';
export { default as clinic } from './forecasts/clinic/claims.ts';
export { default as traffic } from './forecasts/traffic/claims.ts';
export { default as pricingGame } from './games/pricing-game/claims.ts';
export { default as rivalForecasters } from './games/rival-forecasters/claims.ts';
export { default as gatekeepers } from './power/gatekeepers/claims.ts';
export { default as searchRanking } from './power/search-ranking/claims.ts';
export { default as benefits } from './retraining/benefits/claims.ts';
export { default as bonus } from './retraining/bonus/claims.ts';
export { default as census } from './retraining/census/claims.ts';
export { default as meanEstimation } from './retraining/mean-estimation/claims.ts';
