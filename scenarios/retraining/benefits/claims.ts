import { distribution, estimate, wasserstein } from 'performative/analysis';
import { type Bench, between, claim, control, near, oneOf } from 'performative/claims';
import benefits from './scenario.ts';

const informed = { households: 800, discovery: 1 };
const density = (incomes: string, income: number) => (incomes === 'even' ? 1 : 6 * income * (1 - income));

/** Across a step around `income`. The peaked density is a parabola, so that is a little less than at the middle. */
const meanDensity = (incomes: string, income: number, step: number) =>
  density(incomes, income) - (incomes === 'even' ? 0 : step ** 2 / 2);

/** How far the register moves per unit that the threshold does, across a short step around `threshold`. */
async function sensitivityAt(threshold: number, step: number, { scenario, inputs, runner }: Bench): Promise<number> {
  const [below, above] = await Promise.all(
    [threshold - step / 2, threshold + step / 2].map((value) =>
      distribution(scenario, { ...inputs, runner, deployed: [value], wait: 0, samples: 1, replicates: 2 }),
    ),
  );
  return estimate(below.map((sent, seed) => wasserstein(sent, above[seed]) / step)).value;
}

const bunches = claim({
  name: 'everyone within reach bunches at the threshold',
  scenario: benefits,
  given: { reach: between(0.05, 0.4), start: between(0.1, 0.6) },
  params: informed,
  until: 0,
  measure: (result) => result.last('bunching'),
  expect: ({ reach }) => near(reach, { within: 0.015 }),
  predicts: 'bunching',
});

const STEP = 0.3;

const subsidyMoves = claim({
  name: 'with honest households, the sensitivity is the subsidy times the density at the threshold',
  scenario: benefits,
  given: { subsidy: between(0.1, 0.3), start: between(0.2, 0.5), incomes: oneOf('even', 'peaked') },
  params: { ...informed, households: 300, reach: 0, countsSubsidy: true },
  experiment: ({ start }, bench) => sensitivityAt(start, STEP, bench),
  expect: ({ subsidy, incomes, start }) =>
    near(subsidy * meanDensity(incomes, start, STEP), { within: 0.08 * subsidy }),
});

export default [
  bunches,
  control(bunches, 'even if there is no subsidy to gain', { params: { subsidy: 0 } }),
  claim({
    name: 'only threshold / (threshold + reach) of the recipients are in need',
    scenario: benefits,
    given: { reach: between(0.05, 0.4), start: between(0.1, 0.6) },
    params: informed,
    until: 0,
    measure: (result) => result.last('inNeed'),
    expect: ({ reach, start }) => near(start / (start + reach), { within: 0.025 }),
  }),
  claim({
    name: 'hidden income drags the next threshold down to line × (1 - reach²) / 2',
    scenario: benefits,
    given: { reach: between(0, 0.5), line: between(0.3, 0.9) },
    params: informed,
    until: 1,
    measure: (result) => result.last('model'),
    expect: ({ reach, line }) => near((line * (1 - reach ** 2)) / 2, { within: 0.007 }),
    predicts: 'model',
  }),
  subsidyMoves,
  claim({
    name: 'with misreporting, the sensitivity is about 2 × reach × density',
    scenario: benefits,
    given: { reach: between(0.1, 0.2), start: between(0.2, 0.4), incomes: oneOf('even', 'peaked') },
    params: { ...informed, households: 300 },
    experiment: ({ start, reach }, bench) => sensitivityAt(start, reach / 4, bench),
    // A finite step takes its own length off 2 × reach, and the density varies over the reach.
    expect: ({ reach, incomes, start }) =>
      near((2 * reach - reach / 4) * density(incomes, start + reach / 2), { within: 0.4 * reach }),
  }),
];
