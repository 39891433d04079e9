import { mean, type Result } from 'performative';
import { move } from 'performative/analysis';
import { atMost, beats, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';
import { excessRisk, optimum, stableModel } from './theory.ts';

/** The mean excess risk of the models deployed from a round on. */
function regretPerRound(result: Result, coin: { bias: number; sensitivity: number }, from = 0): number {
  const deployed = result.trace('model').slice(from);
  return mean(deployed.map((model) => excessRisk(model, coin)));
}

/** For runs of 100,000 tosses or so. */
const dear = { rarest: 0.025 };

const descending = beats({
  name: 'once under way, learners that descend the performative risk have less regret than retraining, trials included',
  scenario,
  params: { people: 80, bias: 0.12 },
  given: { learner: oneOf('derivative-free', 'performative-gradient'), sensitivity: between(0.35, 0.37) },
  until: 80,
  against: { params: { learner: 'retrain' } },
  score: (result, params) => -regretPerRound(result, params, 40),
  by: 0.002,
});

const regret = [
  claim({
    name: "retraining's regret grows in step with time, by the stable model's excess risk each round",
    scenario,
    params: { people: 2_000 },
    given: { bias: between(0.05, 0.12), sensitivity: between(0.2, 0.35) },
    until: 10,
    measure: (result, params) => regretPerRound(result, params, 5),
    expect: (params) => near(excessRisk(stableModel(params), params), { within: 0.001 }),
  }),
  descending,
  control(descending, 'even if coins ignore the prediction', { params: { sensitivity: 0 } }),
  beats({
    name: 'at low sensitivity, confidence bounds have less regret than a bandit that learns only of the model it tries',
    scenario,
    given: { sensitivity: between(0.02, 0.1) },
    params: ({ sensitivity }) => ({
      people: 500,
      learner: 'confidence-bounds' as const,
      'learner.points': 11,
      'learner.lipschitz': sensitivity,
    }),
    until: 100,
    ...dear,
    // Each is given its true constant. The bandit's is the steepest slope of the performative risk.
    against: ({ bias, sensitivity }) => ({
      params: { learner: 'lipschitz-bandit' as const, 'learner.lipschitz': 1 + 2 * bias - 2 * sensitivity },
    }),
    score: (result, params) => -regretPerRound(result, params),
    by: 0.01,
  }),
];

const RADIUS = 0.25;
const STEPS = 400;

const onePoint = (step: number) =>
  ({ people: 10, learner: 'derivative-free', 'learner.radius': RADIUS, 'learner.step': step }) as const;

const descent = { scenario, given: { bias: between(-0.2, 0.2), sensitivity: between(-0.5, -0.25) }, until: STEPS };

const derivativeFree = [
  claim({
    name: 'derivative-free descent comes to rest at the optimum with any constant step',
    expected: 'refuted',
    ...descent,
    params: onePoint(0.1),
    // Once at rest, every trial would lie one radius from the optimum.
    measure: (result, params) => Math.abs(Math.abs(result.last('model') - optimum(params)) - RADIUS),
    expect: atMost(0.03),
  }),
  // It need not come nearer: with no bias it starts at the optimum, and can only wander off.
  claim({
    name: 'with a step tuned to the length of the run, the average of its iterates ends near the optimum',
    ...descent,
    params: onePoint((0.5 * RADIUS) / Math.sqrt(STEPS)),
    measure: (result, params) => Math.abs(result.last('estimate') - optimum(params)),
    // Jitter leaves a standard error of about 0.02, and the first iterates hold the average back by as much again.
    expect: atMost(0.05),
    predicts: { series: 'estimate', expect: (params) => near(optimum(params), { within: 0.05 }) },
  }),
];

const GRID = Array.from({ length: 11 }, (_, index) => index / 10 - 0.5);
const PHASES = 6;

const confidenceBounds = [
  claim({
    name: 'the tosses under φ give the performative risk of θ to within sensitivity × |θ - φ|',
    scenario,
    params: { people: 300 },
    given: { sensitivity: between(0.3, 0.7), from: between(-0.5, -0.1), to: between(0.1, 0.35) },
    async experiment({ from, to }, { inputs, runner }) {
      const options = { ...inputs, runner, wait: 0, samples: 1, replicates: 2 };
      return (await move(scenario, { ...options, from: [from], to: [to] })).steering.value;
    },
    expect: ({ sensitivity, from, to }) => near(0, { within: sensitivity * Math.abs(to - from) }),
  }),
  claim({
    name: 'by default, the tosses under 0 rule out every model below -0.05 or above 0.45',
    scenario,
    params: { people: 2_000 },
    given: { to: oneOf(-0.05, 0.45) },
    // At either end, the lower bound on the model's risk meets the risk of 0.
    async experiment({ to, sensitivity }, { inputs, runner }) {
      const options = { ...inputs, runner, wait: 0, samples: 1, replicates: 2 };
      const { learning } = await move(scenario, { ...options, from: [0], to: [to] });
      return learning.value / Math.abs(to) - sensitivity;
    },
    expect: near(0, { within: 0.01 }),
  }),
  claim({
    name: 'after the phase with tolerance g, confidence bounds keep on average no more models than lie within 8g of the best, and choose one of those',
    scenario,
    given: { bias: between(-0.2, 0.2), sensitivity: between(0.01, 0.05) },
    params: ({ sensitivity }) => ({
      people: 2_000,
      learner: 'confidence-bounds' as const,
      'learner.points': GRID.length,
      'learner.phases': PHASES,
      'learner.lipschitz': sensitivity,
      'learner.lossRange': 1,
      'learner.failure': 0.001,
    }),
    until: 50,
    ...dear,
    // Each bound may fail, with the chance `failure`, so this is not true of every run.
    measure: (result, params) => [result.last('survivors'), excessRisk(result.last('estimate'), params)],
    expect(params) {
      const allowed = Math.min(...GRID.map((model) => excessRisk(model, params))) + 8 / 2 ** PHASES;
      return [atMost(GRID.filter((model) => excessRisk(model, params) <= allowed).length), atMost(allowed)];
    },
  }),
];

export default [...regret, ...derivativeFree, ...confidenceBounds];
