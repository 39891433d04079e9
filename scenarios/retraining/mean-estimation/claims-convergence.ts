import { between, claim, control, converges, cycles, diverges, isStable, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

export const stablePoint = ({ mean, sensitivity }: { mean: number; sensitivity: number }) => mean / (1 - sensitivity);

/** Everyone reports the same, so formulas hold to rounding and one seed is as good as many. */
export const unanimous = { people: 3, noise: 0 };
export const everyRun = { scenario, exact: true, replicates: 1 };
export const ROUNDING = { within: 1e-6 };

const settles = claim({
  name: 'retraining settles at mean / (1 - sensitivity)',
  scenario,
  params: { people: 400 },
  until: 24,
  given: { mean: between(-10, 10), sensitivity: between(-0.7, 0.7) },
  measure: (result) => result.last('model'),
  expect: (params) => near(stablePoint(params), { within: 0.05 }),
  predicts: 'model',
});

const mild = between(-0.8, 0.8);

const rates = [
  converges({
    name: 'each refit multiplies the error by the sensitivity',
    ...everyRun,
    params: unanimous,
    given: { sensitivity: mild },
    until: 100,
    to: stablePoint,
    ...ROUNDING,
    rate: ({ sensitivity }) => near(sensitivity, ROUNDING),
  }),
  converges({
    name: 'a gradient step multiplies the error by 1 - step × (1 - sensitivity)',
    ...everyRun,
    given: { sensitivity: mild, step: between(0.4, 1) },
    params: ({ step }) => ({ ...unanimous, learner: 'gradient' as const, 'learner.step': step }),
    until: 250,
    to: stablePoint,
    ...ROUNDING,
    rate: ({ sensitivity, step }) => near(1 - step * (1 - sensitivity), ROUNDING),
  }),
  converges({
    name: 'a proximal step multiplies the error by (1 + step × sensitivity) / (1 + step)',
    ...everyRun,
    given: { sensitivity: mild, step: between(1, 5) },
    params: ({ step }) => ({ ...unanimous, learner: 'proximal' as const, 'learner.step': step }),
    until: 200,
    to: stablePoint,
    ...ROUNDING,
    rate: ({ sensitivity, step }) => near((1 + step * sensitivity) / (1 + step), ROUNDING),
  }),
];

const withoutConvexity = cycles({
  name: 'without strong convexity, retraining alternates between -1 and 1 at any positive sensitivity',
  ...everyRun,
  params: { ...unanimous, loss: 'linear', mean: 0, start: 1 },
  given: { sensitivity: between(0.001, 5, { log: true }) },
  through: [-1, 1],
  ...ROUNDING,
});

const failures = [
  withoutConvexity,
  control(withoutConvexity, 'even if nobody notices the model', { params: { refresh: 0 } }),
  cycles({
    name: 'without smoothness, retraining alternates between -1 / (2 × sensitivity) and 2',
    ...everyRun,
    params: { ...unanimous, loss: 'kinked', mean: 0, start: 2 },
    given: { sensitivity: between(0.25, 0.9) },
    until: 10,
    through: ({ sensitivity }) => [-1 / (2 * sensitivity), 2],
    // Numerical gradients blur a kink over about 0.00001.
    within: 1e-4,
  }),
  diverges({
    name: 'from a sensitivity of 1 upwards, the model grows by at least the mean each round',
    ...everyRun,
    params: { ...unanimous, mean: 1 },
    given: { sensitivity: between(1, 5) },
    until: 100,
    beyond: 100,
  }),
];

const halving = { ...unanimous, mean: 0, sensitivity: 0.5, start: 1 };
const stableAtZero = { ...everyRun, model: [0], wait: 0, samples: 6, ...ROUNDING };

const limits = [
  converges({
    name: 'retraining approaches 0 even if reports jump there',
    ...everyRun,
    params: halving,
    given: { jump: between(0.5, 2) },
    to: 0,
    ...ROUNDING,
  }),
  isStable({
    name: 'a limit of retraining is stable, even if reports jump there',
    expected: 'refuted',
    ...stableAtZero,
    params: halving,
    given: { jump: oneOf(1) },
  }),
  isStable({
    name: 'a limit of retraining is stable if reports are continuous',
    ...stableAtZero,
    params: { ...unanimous, mean: 0, start: 1 },
    given: { sensitivity: mild },
  }),
];

export default [
  settles,
  control(settles, 'even if nobody notices the model', { params: { refresh: 0 } }),
  ...rates,
  ...failures,
  ...limits,
];
