// Kinds of world for the study of coverage. `leastSquares` gives the widths of the textbook 95% intervals.
// On a ridge the intervals are the whole range, so there it is the draws that must reach the truth.
import { mean, param, scenario, sum } from 'performative';
import { crowdEstimates } from 'performative/scenarios';
import { filter, map, merge, take } from 'rxjs';

const TIMES = 30;

/** Records as `x` whatever the function that `begin` returns gives at each whole time. */
const sketch = (name, params, begin, until = TIMES) =>
  scenario({
    name,
    params: Object.fromEntries(Object.entries(params).map(([key, value]) => [key, param.real(value)])),
    until,
    setup: (world, values) => world.record('x', world.every(1).pipe(map(begin(values, world)))),
  });

const autoregression = sketch('autoregression', { level: 0, pull: 0, noise: 1 }, ({ level, pull, noise }, world) => {
  let x = 0;
  return () => (x = level + pull * x + world.random('shocks').normal(0, noise));
});

/** The people's mean belief is noise that lasts the whole run. */
const anchored = sketch('anchored', { belief: 0, pull: 0 }, ({ belief, pull }, world) => {
  const people = world.population('people', 16, (random) => ({ belief: random.normal(belief, 1) }));
  let x = 0;
  return () => (x = people.mean((person) => person.belief) + pull * x + world.random('shocks').normal(0, 0.05));
});

const persistent = sketch(
  'persistent',
  { level: 0, pull: 0, noise: 1 },
  ({ level, pull, noise }, world) => {
    let x = 0;
    return () => {
      x = pull * x + world.random('shocks').normal(0, noise);
      return level + x;
    };
  },
  40,
);

const line = sketch(
  'line',
  { level: 0, slope: 0 },
  ({ level, slope }) =>
    (time) =>
      level + slope * time,
);

const noisyLine = sketch(
  'noisy-line',
  { level: 0, slope: 0 },
  ({ level, slope }, world) =>
    (time) =>
      world.random('shocks').normal(level + slope * time, 0.5),
);

/** Any change of the parameters changes every random draw, as it does where agents draw more often or less. */
const jumpy = sketch(
  'jumpy',
  { a: 1, b: 1 },
  ({ a, b }, world) =>
    () =>
      world.random(`${a} ${b}`).normal(a * b, 0.3),
);

const twoShocks = sketch(
  'two-shocks',
  { a: 1, b: 1 },
  ({ a, b }, world) => {
    const random = world.random('shocks');
    return () => random.normal(0, a) + random.normal(0, b);
  },
  150,
);

/** Records 0, and then the time at which a walk first passes 5. */
const passage = scenario({
  name: 'passage',
  params: { drift: param.real(0.5) },
  until: TIMES,
  setup(world, { drift }) {
    let x = 0;
    const hasPassed = () => {
      x += world.random('steps').normal(drift, 0.4);
      return x > 5;
    };
    world.record('x', merge(world.at(0), world.every(1).pipe(filter(hasPassed), take(1))));
  },
});

/** For the intercept and the slope of `y` on `x`. 2.048 is Student's t for 28 degrees of freedom. */
function regressionWidths(x, y) {
  const [dx, dy] = [x, y].map((values) => values.map((value) => value - mean(values)));
  const squares = sum(dx.map((value) => value ** 2));
  const slope = sum(dx.map((value, at) => value * dy[at])) / squares;
  const variance = sum(dy.map((value, at) => (value - slope * dx[at]) ** 2)) / (x.length - 2);
  return [1 / x.length + mean(x) ** 2 / squares, 1 / squares].map((share) => 2 * 2.048 * Math.sqrt(variance * share));
}

const onLast = (x) => regressionWidths([0, ...x.slice(0, -1)], x);
function onTime(x) {
  const [level, slope] = regressionWidths(
    x.map((_, at) => at + 1),
    x,
  );
  return { level, slope };
}

const shift = (size) => (time) => size * Number(time > TIMES / 2);
const bend = (size) => (time) => size * Math.max(0, (2 * time) / TIMES - 1);
const lineTruth = (random) => ({ level: random.uniform(-2, 2), slope: random.uniform(-0.5, 0.5) });
const lineFit = { level: '-10:10', slope: '-2:2' };

export const CASES = [
  {
    name: 'an autoregression whose noise feeds back',
    scenario: autoregression,
    truth: (random) => ({ level: random.uniform(2, 5), pull: random.uniform(0.2, 0.85) }),
    fit: { level: '0:10', pull: '-0.5:1.1' },
    leastSquares: (x) => ({ level: onLast(x)[0], pull: onLast(x)[1] }),
  },
  {
    name: 'the same about a mean of 0, so that only the noise tells',
    scenario: autoregression,
    truth: (random) => ({ pull: random.uniform(-0.5, 0.8), noise: random.uniform(0.5, 2) }),
    fit: { pull: '-0.95:0.95', noise: '0.1:5' },
    leastSquares: (x) => ({ pull: onLast(x)[1] }),
  },
  {
    name: 'a persistent series, whose autocorrelation is 0.9',
    scenario: persistent,
    truth: (random) => ({ level: random.uniform(-2, 2), pull: 0.9, noise: random.uniform(0.3, 0.8) }),
    fit: { level: '-5:5', pull: '-0.95:0.95', noise: '0.1:3' },
  },
  {
    name: 'a population whose traits are drawn by the seed',
    scenario: anchored,
    truth: (random) => ({ belief: random.uniform(1, 3), pull: random.uniform(0.3, 0.8) }),
    fit: { belief: '-5:5', pull: '0:0.95' },
    // Least squares knows nothing of the seed's part, which has a standard deviation of 1/4.
    leastSquares: (x) => ({ belief: Math.hypot(onLast(x)[0], 2 * 1.96 * 0.25), pull: onLast(x)[1] }),
  },
  {
    name: 'a deterministic line, measured with error',
    scenario: line,
    truth: lineTruth,
    fit: lineFit,
    distort: (x, random) => x.map((value) => random.normal(value, 0.5)),
    leastSquares: onTime,
  },
  ...[
    [0.5, TIMES],
    [0.8, 100],
  ].map(([correlation, until]) => ({
    name: `the same with errors that have an autocorrelation of ${correlation}, at ${until} times`,
    scenario: line,
    until,
    truth: lineTruth,
    fit: lineFit,
    distort(x, random) {
      let error = random.normal(0, 0.5);
      return x.map((value) => {
        error = correlation * error + random.normal(0, 0.5 * Math.sqrt(1 - correlation ** 2));
        return value + error;
      });
    },
  })),
  { name: 'a line with noise of its own', scenario: noisyLine, truth: lineTruth, fit: lineFit, leastSquares: onTime },
  ...[
    ['a measured series that shifts halfway by 5 standard deviations', line, shift(5)],
    ['a measured series that bends halfway, to end 6 standard deviations off', line, bend(6)],
    ['a measured series that shifts by 3', line, shift(3)],
    ['a measured series that bends by 3', line, bend(3)],
    ['a series with noise of its own that shifts by 3', noisyLine, shift(3)],
  ].map(([name, scenario, departure]) => ({
    name,
    scenario,
    truth: lineTruth,
    fit: lineFit,
    distort: (x, random) =>
      x.map((value, at) => value + 0.5 * random.normal(departure(at + 1), scenario === line ? 1 : 0)),
    isMisfit: true,
  })),
  {
    name: 'the time of a first passage',
    scenario: passage,
    truth: (random) => ({ drift: random.uniform(0.3, 1) }),
    fit: { drift: '0:2' },
  },
  {
    name: 'a product of two parameters, in runs that jump',
    scenario: jumpy,
    truth: (random) => ({ a: random.uniform(0.2, 2), b: random.uniform(0.4, 4) }),
    fit: { a: '0:2', b: '0:4' },
    isRidge: true,
  },
  {
    name: 'two sources of noise that add up',
    scenario: twoShocks,
    truth: (random) => ({ a: random.uniform(0.1, 2), b: random.uniform(0.1, 2) }),
    fit: { a: '0:3', b: '0:3' },
    isRidge: true,
  },
  {
    name: 'crowds, with four series at three times',
    scenario: crowdEstimates,
    params: { crowds: 6, size: 12 },
    truth: (random) => ({ weight: random.uniform(0.2, 0.8), fading: random.uniform(0, 0.8) }),
    fit: { weight: '0:1', fading: '0:1' },
  },
];
