import * as scenarios from 'performative/scenarios';

const SMALL = 60;

/** The built-in scenarios whose learner can be chosen. */
export const swappable = Object.values(scenarios).filter(({ params }) => params.learner?.kind === 'learner');

export const smallPopulations = ({ params }) =>
  Object.fromEntries(
    Object.entries(params)
      .filter(([, param]) => param.kind === 'count' && param.default > SMALL)
      .map(([name, param]) => [name, Math.max(SMALL, param.min)]),
  );
