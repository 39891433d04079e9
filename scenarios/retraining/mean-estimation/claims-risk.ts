import { dot } from 'performative';
import { equilibria, risk, stability } from 'performative/analysis';
import { atLeast, atMost, type Bench, between, claim, isStable, near, oneOf } from 'performative/claims';
import { everyRun, ROUNDING, stablePoint, unanimous } from './claims-convergence.ts';
import scenario from './scenario.ts';

type MeanBench = Bench<typeof scenario.params>;

const atOnce = { wait: 0, samples: 6, replicates: 2 };

async function curvature(_params: unknown, { inputs, runner }: MeanBench): Promise<number> {
  const [left, middle, right] = await Promise.all(
    [-1, 0, 1].map((model) => risk(scenario, { ...inputs, runner, ...atOnce, model: [model] })),
  );
  return left.value - 2 * middle.value + right.value;
}

const curved = { ...everyRun, experiment: curvature };
const concave = { ...unanimous, loss: 'concave', mean: 0 } as const;

const convexity = [
  claim({
    name: 'the performative risk is convex only below a sensitivity of one half',
    expected: 'refuted',
    ...curved,
    params: unanimous,
    given: { sensitivity: between(0.6, 3) },
    expect: atMost(0),
  }),
  claim({
    name: 'under squared error the performative risk is convex at any sensitivity, with curvature (1 - sensitivity)²',
    ...curved,
    params: unanimous,
    given: { sensitivity: between(-3, 3) },
    expect: ({ sensitivity }) => near((1 - sensitivity) ** 2, ROUNDING),
  }),
  claim({
    name: "the performative risk is convex whenever the loss's gradient ignores the data",
    expected: 'refuted',
    ...curved,
    params: { ...concave, sensitivity: 1 },
    expect: atLeast(0),
  }),
  claim({
    name: 'a loss that is concave in the data gives the performative risk a curvature of 1 - 2 × sensitivity²',
    ...curved,
    params: concave,
    given: { sensitivity: between(0, 2) },
    expect: ({ sensitivity }) => near(1 - 2 * sensitivity ** 2, ROUNDING),
  }),
];

const welfare = [
  claim({
    name: 'a welfare term moves the optimum and leaves the stable model alone',
    ...everyRun,
    params: { ...unanimous, mean: 1 },
    given: { sensitivity: between(0.25, 0.5), welfare: between(0.25, 0.5) },
    async experiment(_params, { inputs, runner }) {
      const { stable, optimal } = await equilibria(scenario, { ...inputs, runner, ...atOnce });
      return [...stable.flatMap(({ model }) => model), ...(optimal?.model ?? [])];
    },
    expect({ mean, sensitivity, welfare }) {
      const slack = 1 - sensitivity;
      const optimum = (mean * (slack + welfare * sensitivity)) / (slack ** 2 - welfare * sensitivity ** 2);
      return near([mean / slack, optimum], { within: 0.001 });
    },
  }),
  claim({
    name: 'under a loss of the data alone a refit saves nothing, yet the model steers the risk to -(mean + sensitivity × model)² / 2',
    ...everyRun,
    given: { model: between(-10, 10), sensitivity: between(-2, 2) },
    params: { ...unanimous, loss: 'none', welfare: 1 },
    async experiment({ model }, { inputs, runner }) {
      const found = await stability(scenario, { ...inputs, runner, ...atOnce, model: [model] });
      return [found.gap.value, found.risk.value];
    },
    expect: ({ mean, sensitivity, model }) => near([0, -((mean + sensitivity * model) ** 2) / 2], ROUNDING),
  }),
];

/** The stable model is 0. Nobody reacts to the model, so every round is a fresh refit to the stable model's samples. */
const fromStable = {
  scenario,
  params: { mean: 0, sensitivity: 0 },
  given: { people: between(2, 50, { whole: true }) },
  until: 20,
};

const refitting = [
  ...[
    { name: 'a stable model is as good as its refit, on the samples refitted', gain: 0, expected: 'refuted' as const },
    { name: 'on the samples refitted, a refit gains noise² / people in squared error even on a stable model', gain: 1 },
  ].map(({ gain, ...statement }) =>
    claim({
      ...statement,
      ...fromStable,
      // In units of noise² / people. Each round's is a chi-squared draw, whose standard deviation is 1.4.
      measure(result, { people, noise }) {
        const refits = result.trace('model').slice(1);
        return (people * dot(refits, refits)) / refits.length / noise ** 2;
      },
      expect: near(gain, { within: 0.35 }),
    }),
  ),
  isStable({
    name: 'on held-out samples, a refit gains nothing on the stable model',
    scenario,
    params: { people: 500 },
    given: { sensitivity: between(-0.7, 0.7) },
    model: (params) => [stablePoint(params)],
    wait: 0,
    samples: 500,
    within: 0.005,
  }),
];

/** Between the gradients at the first model on its own data and on the stable model's. One parameter gives ±1. */
async function cosine(params: { mean: number; sensitivity: number; start: number }, { run }: MeanBench) {
  const [own, stable] = await Promise.all([run(), run({ params: { start: stablePoint(params) } })]);
  return Math.sign((params.start - own.last('model')) * (params.start - stable.last('model')));
}

const gradients = { ...everyRun, params: unanimous, until: 1, experiment: cosine };

const directions = [
  claim({
    name: "the cosine between today's gradient and that on the stable model's data is at most √(1 - sensitivity²)",
    expected: 'refuted',
    ...gradients,
    given: { sensitivity: oneOf(0.5, -0.5) },
    expect: ({ sensitivity }) => atMost(Math.sqrt(1 - sensitivity ** 2)),
  }),
  claim({
    name: "the cosine between today's gradient and that on the stable model's data is at least √(1 - sensitivity²)",
    ...gradients,
    given: { sensitivity: between(-0.9, 0.9), start: between(-20, 200) },
    // At the stable model both gradients vanish, and there is no angle.
    where: (params) => params.start !== stablePoint(params),
    expect: ({ sensitivity }) => atLeast(Math.sqrt(1 - sensitivity ** 2)),
  }),
];

export default [...convexity, ...welfare, ...refitting, ...directions];
