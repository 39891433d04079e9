import type { Result } from 'performative';
import { atLeast, atMost, between, claim, control, inside, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

interface Market {
  angle: number;
  exponent: number;
}

const cosine = (degrees: number) => Math.cos((degrees * Math.PI) / 180);
const threshold = (angle: number) => 2 / (1 - cosine(angle));

/** Against the one-genre mixture, each unit of cost buys these chances of winning the two audiences, up to certainty. */
const chancesPerCost = (tilt: number, { angle, exponent }: Market) =>
  [1, -1].map((audience) => (cosine(((tilt - audience) * angle) / 2) / cosine(angle / 2)) ** exponent / 2);

const profitOf = (tilt: number, cost: number, market: Market) =>
  chancesPerCost(tilt, market).reduce((sum, chance) => sum + Math.min(1, chance * cost), -cost);

/** Of the content that is just good enough to be sure of one audience, the most profitable with at least this tilt. */
function bestDeviation(market: Market, leastTilt = 0) {
  const options = Array.from({ length: 51 }, (_, step) => leastTilt + ((1 - leastTilt) * step) / 50).map((tilt) => {
    const cost = 1 / chancesPerCost(tilt, market)[0];
    return { probeTilt: tilt, probeCost: cost, profit: profitOf(tilt, cost, market) };
  });
  const { probeTilt, probeCost } = options.reduce((best, option) => (option.profit > best.profit ? option : best));
  return { probeTilt, probeCost };
}

/** A market whose exponent is `times` its threshold. */
const marketAt = ({ angle, times }: { angle: number; times: number }) => ({
  angle,
  exponent: times * threshold(angle),
});

const rivals = between(2, 5, { whole: true });
const firstRound = { scenario, until: 1, measure: (result: Result) => result.last('probe') };

const deviation = claim({
  ...firstRound,
  name: 'against the one-genre mixture, any content earns its two chances of winning less its cost',
  given: {
    angle: between(20, 90),
    exponent: between(1, 12),
    rivals,
    probeTilt: between(-1, 1),
    probeCost: between(0.1, 2),
  },
  expect: (market) => near(profitOf(market.probeTilt, market.probeCost, market), { within: 0.04 }),
});

const indifferent = claim({
  ...firstRound,
  name: 'within that genre, every quality earns nothing',
  given: { exponent: between(1, 12), rivals, probeCost: between(0.1, 2) },
  params: { probeTilt: 0 },
  expect: near(0, { within: 0.04 }),
});

const pays = claim({
  ...firstRound,
  name: 'specializing pays if the exponent is above 2 / (1 - cos angle)',
  given: { angle: between(45, 90), times: between(1.15, 3), rivals },
  params: (drawn) => ({ creators: 400, ...marketAt(drawn), ...bestDeviation(marketAt(drawn)) }),
  // No more than the formula promises, give or take: content that met no rivals would earn far more.
  expect: (market) => inside(0, profitOf(market.probeTilt, market.probeCost, market) + 0.1),
});

const loses = claim({
  ...firstRound,
  name: 'below that threshold, even the best specialist loses',
  given: { angle: between(45, 90), times: between(0.5, 0.9), rivals },
  params: (drawn) => ({ creators: 400, ...marketAt(drawn), ...bestDeviation(marketAt(drawn), 0.7) }),
  expect: atMost(0),
});

const example = claim({
  ...firstRound,
  name: 'at 60 degrees and an exponent of 6, specializing earns 0.175',
  given: { rivals },
  params: { angle: 60, exponent: 6, ...bestDeviation({ angle: 60, exponent: 6 }) },
  expect: near(0.175, { within: 0.01 }),
});

// Creators need many rounds to move, and a large market to tell a gain from noise. So runs are dear, and cases few.
const angles = oneOf(45, 60, 90);
const adapting = {
  scenario,
  until: 20,
  rarest: 0.05,
  measure: (result: Result) => result.last('specialization'),
};

const specialize = claim({
  ...adapting,
  name: 'well above the threshold, creators who adapt specialize',
  given: { angle: angles, times: oneOf(1.5, 3) },
  params: marketAt,
  expect: atLeast(0.4),
});

const crowded = claim({
  ...adapting,
  name: "in ten rounds they compete away over half of a new specialist's profit",
  given: { angle: angles, times: oneOf(1.5, 3) },
  params: marketAt,
  until: 10,
  measure: (result) => result.last('probe') / result.at(1, 'probe'),
  expect: atMost(0.5),
});

const staying = {
  ...adapting,
  // Noise in the analytics can pass for a gain, and scatters creators a little: the more, the smaller the market.
  expect: atMost(0.15),
  blindBecause: 'creators start in one genre, so those who cannot adapt keep to it too',
};

const stay = claim({
  ...staying,
  name: 'below it they keep to one genre',
  given: { angle: angles, times: oneOf(0.5, 0.8) },
  params: marketAt,
});

const blended = claim({
  ...staying,
  name: 'a ranking that is only partly personal keeps them there, even above it',
  given: { exponent: oneOf(6, 12), personalization: oneOf(0, 0.2, 0.4) },
});

export default [
  deviation,
  indifferent,
  pays,
  loses,
  example,
  specialize,
  crowded,
  stay,
  blended,
  control(specialize, 'even if they try no ideas', { params: { adapt: 0, creators: 100 } }),
];
