import { addScaled, dot, type Model, mean, norm, type Result, scale } from 'performative';
import { type Bench, claim, control, cycles, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

// Worked out for an endless fleet, at a friction of 0.5.
const STABLE = [0.478, 0.655, 0.838, 0.715];
const BEST = [0.487, 0.717, 0.888, 0.719];
/** At a temperature of 0.2. */
const REPELLING = [0.461, 0.743, 0.96, 0.823];
const CYCLE = [
  [0.947, 0.994, 0.986, 0.958],
  [0.026, 0.042, 0.647, 0.509],
];

// Each round forgets the last, so there is no rare regime to wait for.
const common = { scenario, rarest: 0.2, searchEffort: 0.3 };
const greedy = { temperature: 0.2 };

const lastTwo = (result: Result) => result.series.model.values.slice(-2).flat();

const settles = claim({
  ...common,
  name: 'retraining settles at (0.478, 0.655, 0.838, 0.715)',
  params: { vehicles: 600 },
  until: 8,
  measure: lastTwo,
  expect: near([...STABLE, ...STABLE], { within: 0.02 }),
});

const flips = cycles({
  ...common,
  name: 'at a temperature of 0.2 it flips between two policies for ever',
  params: { ...greedy, vehicles: 1_500 },
  until: 7,
  through: CYCLE,
  within: 0.06,
});

/** The growth a step of a vector that is multiplied again and again. The leading eigenvalues may be complex. */
function spectralRadius(rows: Model[]): number {
  const steps = 200;
  let vector: Model = rows.map(() => 0.5);
  for (let step = 0; step < steps; step++) vector = rows.map((row) => dot(row, vector));
  return norm(vector) ** (1 / steps);
}

/** How the refit changes with each chance of `policy`, by central differences on paired runs. */
function slopesAt(policy: Model, { run }: Bench<typeof scenario.params>): Promise<Model[]> {
  const refit = async (deploy: Model) => [(await run({ interventions: [{ at: 0, deploy }] })).summary.model].flat();
  return Promise.all(
    policy.map(async (chance, state) => {
      // Noise in the slopes inflates the radius, so the nudge is as wide as still leaves each move well tried.
      const nudge = Math.min(0.1, 0.6 * (1 - chance));
      const [up, down] = [
        await refit(policy.with(state, chance + nudge)),
        await refit(policy.with(state, chance - nudge)),
      ];
      return scale(addScaled(up, down, -1), 0.5 / nudge);
    }),
  );
}

const stretch = claim({
  ...common,
  name: 'a refit multiplies a departure from the stable policy by 0.617, or at a temperature of 0.2 by 1.342',
  given: { temperature: oneOf(0.5, 0.2) },
  params: { vehicles: 1_000 },
  until: 1,
  experiment: async ({ temperature }, bench) =>
    spectralRadius(await slopesAt(temperature === 0.5 ? STABLE : REPELLING, bench)),
  expect: ({ temperature }) => (temperature === 0.5 ? near(0.617, { within: 0.06 }) : near(1.342, { within: 0.12 })),
});

const cured = {
  ...common,
  // Odd and even rounds are kept apart, so that a cycle around the point fails.
  measure: (result: Result) =>
    [0, 1].flatMap((parity) =>
      REPELLING.map((_, state) =>
        mean(
          result
            .trace('model', state)
            .slice(-6)
            .filter((_, round) => round % 2 === parity),
        ),
      ),
    ),
  expect: near([...REPELLING, ...REPELLING], { within: 0.04 }),
};

const damping = claim({
  ...cured,
  name: 'moving a tenth of the way each round, or somewhat more, reaches the policy that repelled',
  given: { pace: oneOf(0.1, 0.3) },
  params: { ...greedy, vehicles: 150 },
  until: ({ pace }) => Math.ceil(3 / pace) + 6,
});

const slowness = claim({
  ...cured,
  name: 'so does plain retraining, if road users are slow to notice',
  given: { refresh: oneOf(0.2, 0.3) },
  params: { ...greedy, vehicles: 200 },
  until: 22,
});

const returns = claim({
  ...common,
  name: 'the stable policy returns 1.628 a trip, and (0.487, 0.717, 0.888, 0.719) returns 1.646',
  params: { vehicles: 1_000 },
  until: 10,
  async experiment(_params, { run }) {
    const earned = async (deploy: Model) =>
      mean((await run({ interventions: [{ at: 0, deploy, hold: true }] })).trace('return'));
    const [stable, best] = [await earned(STABLE), await earned(BEST)];
    return [stable, best - stable];
  },
  // The two runs have common random numbers, so the difference is known better than either return.
  expect: [near(1.628, { within: 0.03 }), near(0.018, { within: 0.012 })],
});

export default [
  settles,
  flips,
  stretch,
  damping,
  slowness,
  returns,
  control(flips, 'even if road users never notice it', { params: { refresh: 0, vehicles: 100 } }),
];
