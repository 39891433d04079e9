import { mean, type Result } from 'performative';
import { stability } from 'performative/analysis';
import {
  atLeast,
  atMost,
  claim,
  control,
  hasNoStablePoint,
  inside,
  isOptimal,
  isStable,
  near,
  oneOf,
} from 'performative/claims';
import scenario from './scenario.ts';

/** Worked out for an endless crowd. */
const WORLDS = {
  plain: { honest: 0, blur: 0, optimum: 1.5, risk: 0.067 },
  honest: { honest: 0.1, blur: 0, optimum: 1.485, risk: 0.107 },
  blurred: { honest: 0, blur: 0.3, optimum: 0.828, risk: 0.189 },
  both: { honest: 0.1, blur: 0.3, optimum: 0.759, risk: 0.184 },
};
const anyWorld = { world: oneOf('plain', 'honest', 'blurred', 'both') };
const inWorld = ({ world }: { world: keyof typeof WORLDS }) => ({
  honest: WORLDS[world].honest,
  blur: WORLDS[world].blur,
});

// Scores are drawn afresh each round, so there is no rare regime to wait for.
const common = { scenario, rarest: 0.2, searchEffort: 0.3 };
const atOnce = { wait: 0, samples: 2_000 };

const stretch = isStable({
  ...common,
  ...atOnce,
  name: 'if everyone games and sees the mark exactly, every mark from 1 to 1.5 is stable',
  given: { mark: oneOf(1, 1.1, 1.25, 1.4, 1.5) },
  model: ({ mark }) => [mark],
  within: 0.003,
});

const climbs = claim({
  ...common,
  name: 'retraining from below climbs just into that stretch, and stops',
  given: { start: oneOf(0.7, 0.9) },
  params: { applicants: 1_000 },
  until: ({ start }) => Math.round(12 + 50 * (1 - start)),
  measure: (result) => result.last('model'),
  // It climbs in steps of 0.02, and so overshoots a little.
  expect: inside(1, 1.1),
});

const gaps = claim({
  ...common,
  name: 'a refit saves 0.074 at a mark of 1.8, and with a tenth honest it saves 0.0175 where it saves least',
  given: { honest: oneOf(0, 0.1) },
  params: { applicants: 10_000 },
  async experiment({ honest }, { inputs, runner }) {
    const model = [honest === 0 ? 1.8 : 0.984];
    return (await stability(scenario, { ...inputs, runner, ...atOnce, replicates: 2, model })).gap.value;
  },
  expect: ({ honest }) => near(honest === 0 ? 0.074 : 0.0175, { within: 0.003 }),
});

const lost = hasNoStablePoint({
  ...common,
  ...atOnce,
  name: 'if a tenth or more are honest, no mark is stable',
  given: { honest: oneOf(0.1, 0.3) },
  within: 0.01,
});

const lately = (result: Result, series: string) => mean(result.trace(series).slice(-8));

const restored = claim({
  ...common,
  name: 'under a blur of 0.3 retraining settles at 0.833, or with a tenth honest at 0.806',
  given: { honest: oneOf(0, 0.1) },
  params: { blur: 0.3, margin: 0, raise: 0, applicants: 4_000 },
  until: 12,
  measure: (result) => lately(result, 'model'),
  expect: ({ honest }) => near(honest === 0 ? 0.833 : 0.806, { within: 0.02 }),
});

const risks = claim({
  ...common,
  name: 'the marks 1.5, 1.485, 0.828 and 0.759 have risks of 0.067, 0.107, 0.189 and 0.184 in those four worlds',
  given: anyWorld,
  params: ({ world }) => ({ ...inWorld({ world }), applicants: 10_000 }),
  interventions: ({ world }) => [{ at: 0, deploy: [WORLDS[world].optimum] }],
  until: 1,
  measure: (result) => result.last('risk'),
  expect: ({ world }) => near(WORLDS[world].risk, { within: 0.004 }),
});

const optimal = isOptimal({
  ...common,
  ...atOnce,
  name: 'no other mark does better there',
  given: anyWorld,
  params: inWorld,
  model: ({ world }) => [WORLDS[world].optimum],
  within: 0.004,
});

const trees = claim({
  ...common,
  name: 'a tree on three tests errs on under 5% of honest applicants, but on over 25% of gamers, though it is regrown',
  params: { screen: 'tree', applicants: 400 },
  until: 10,
  async experiment(_params, { run }) {
    return [lately(await run({ params: { honest: 1 } }), 'risk'), lately(await run(), 'risk')];
  },
  expect: [atMost(0.05), atLeast(0.25)],
});

export default [
  stretch,
  climbs,
  gaps,
  lost,
  restored,
  risks,
  optimal,
  trees,
  control(stretch, 'even if a tenth are honest', { params: { honest: 0.1 } }),
];
