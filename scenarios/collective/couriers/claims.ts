import { mean, type Result } from 'performative';
import { atLeast, atMost, between, claim, control, near, oneOf } from 'performative/claims';
import type { Courier } from './couriers.ts';
import scenario from './scenario.ts';

/** Everyone starts idle, so the first rounds are left out. */
const settled = (result: Result, series: string, from = 4) =>
  mean(result.trace(series).filter((_, index) => result.series[series].times[index] >= from));

const outcome = (result: Result) => ['pay', 'memberIncome', 'otherIncome'].map((series) => settled(result, series));

/** Mean pay, and the incomes of members and of others, in a large fleet. */
function theory({ members, busy, steps }: { members: number; busy: number; steps: number }): number[] {
  // The members' share of the idle is the root of a(1 - u) = α - u·a^(K+1), found by bisection.
  let [idle, high] = [0, 1];
  while (high - idle > 1e-9) {
    const middle = (idle + high) / 2;
    if (middle * (1 - busy) + busy * middle ** (steps + 1) < members) idle = middle;
    else high = middle;
  }
  let pay = 4;
  for (let step = 1; step <= steps; step++) pay += idle ** step;
  const toMembers = idle ** (steps + 1) * (4 + steps);
  return [pay, toMembers / members / 4, (pay - toMembers) / (1 - members) / 4];
}

// No rare regime is to be met where nothing feeds back for long, so fewer runs will do.
const common = { scenario, rarest: 0.05, searchEffort: 0.3 };

const TABLE = new Map([
  [0.02, [4.9, 0.24, 2.21]],
  [0.4, [5.48, 0.77, 1.97]],
  [0.8, [5.98, 1.48, 1.51]],
]);

const table = claim({
  ...common,
  name: "when half hold out for three raises, pay is 4.90, 5.48 or 5.98 as 2%, 40% or 80% are busy, and others' lead fades",
  given: { busy: oneOf(...TABLE.keys()) },
  params: { couriers: 400 },
  until: ({ busy }) => (busy < 0.1 ? 30 : 10),
  measure: outcome,
  expect: ({ busy }) => near(TABLE.get(busy) ?? [], { within: 0.05 }),
});

const formula = claim({
  ...common,
  name: 'pay and incomes follow from the share of the idle who are members',
  given: { members: between(0.3, 0.7), busy: between(0.3, 0.7), steps: between(1, 4, { whole: true }) },
  params: { couriers: 200 },
  until: 10,
  measure: outcome,
  expect: (params) => near(theory(params), { within: 0.15 }),
});

const breakEven = claim({
  ...common,
  name: 'members gain only if more than about 52% are busy',
  given: { busy: oneOf(0.45, 0.59) },
  params: { couriers: 200 },
  until: 10,
  measure: (result) => settled(result, 'memberIncome'),
  expect: ({ busy }) => (busy < 0.519 ? atMost(1) : atLeast(1)),
});

const shifts = claim({
  ...common,
  name: 'with couriers to spare, shifts turn a loss into a gain for each round on duty',
  given: { shifts: oneOf(2, 3) },
  params: { couriers: 200, members: 0.7, busy: 0.2 },
  until: 24,
  async experiment(_params, { run }) {
    return [await run({ params: { shifts: 1 } }), await run()].map((result) => settled(result, 'memberIncome'));
  },
  expect: [atMost(1), atLeast(1)],
});

const whoStays = claim({
  ...common,
  name: 'with couriers to spare only the staunchest members stay, but in a busy fleet most do',
  given: { doubt: oneOf(0.5, 2) },
  params: { couriers: 100, busy: 0.3 },
  until: 25,
  outcomes: true,
  async experiment(_params, { run }) {
    const [slack, busy] = [await run(), await run({ params: { busy: 0.85 } })];
    const founders = slack.agents<Courier>('couriers').filter(({ keenness }) => keenness < 0.5);
    const solidarityOf = (couriers: Courier[]) => mean(couriers.map(({ solidarity }) => solidarity));
    const staunchness = solidarityOf(founders.filter(({ member }) => member)) / solidarityOf(founders);
    return [slack.last('members'), staunchness, busy.last('members')];
  },
  expect: [atMost(0.22), atLeast(1.5), atLeast(0.35)],
});

const pushback = claim({
  ...common,
  name: 'a platform that learns to open lower takes back over a fifth of the raise, from members and free riders',
  given: { busy: oneOf(0.2, 0.4) },
  params: { couriers: 150, pushback: true },
  until: 24,
  async experiment(_params, { run }) {
    const [before, after] = [await run({ params: { pushback: false } }), await run()];
    const late = (result: Result, series: string) => settled(result, series, 13);
    const takenBack = (late(before, 'pay') - late(after, 'pay')) / (late(before, 'pay') - 4);
    return [takenBack, ...['memberIncome', 'otherIncome'].map((series) => late(after, series) - late(before, series))];
  },
  expect: [atLeast(0.2), atMost(-0.02), atMost(-0.02)],
});

export default [
  table,
  formula,
  breakEven,
  shifts,
  whoStays,
  pushback,
  control(table, 'even if members take any order', { params: { steps: 0 } }),
];
