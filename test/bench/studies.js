// How often the intervals of `sobol` and `optimize` cover the truth, on formulas with noise.
import { optimize, sobol } from 'performative/analysis';
import { Random } from '../../dist/src/kernel/random/random.js';
import { formula, ISHIGAMI, ishigami } from '../analysis/study-worlds.js';
import { median, report } from './measure.js';

const TRIALS = 200;

/** Evaluates the formula in place of a run, which would cost a hundred times as much. */
const study = (method, names, y, options) =>
  method(formula(names, y), {
    vary: Object.fromEntries([...names].map((name) => [name, '0:1'])),
    ...options,
    runner: async (_job, _scenario, { params, seed }) => ({
      value: y(params, new Random(seed, 7, 0, 0)),
      reactions: 0,
    }),
  });

const sharesOf = (variance, first, total, noise) => [...first, ...total, noise].map((part) => part / variance);
const ofIshigami = (noise) => {
  const [first, total] = [ISHIGAMI.first, ISHIGAMI.total].map((some) => some.map((share) => share * ISHIGAMI.variance));
  return sharesOf(ISHIGAMI.variance + noise ** 2, first, total, noise ** 2);
};
/** For the product of two independent factors with these moments. */
const ofProduct = (mean, square) => {
  const [alone, both] = [(square - mean ** 2) * mean ** 2, (square - mean ** 2) * square];
  return sharesOf(square ** 2 - mean ** 4, [alone, alone], [both, both], 0);
};
const SENSITIVITIES = [
  ['Ishigami', 'abc', ishigami, ofIshigami(0), ISHIGAMI.vary],
  ['Ishigami with noise', 'abc', (x, random) => random.normal(ishigami(x), 3), ofIshigami(3), ISHIGAMI.vary],
  [
    'a coin',
    'ab',
    ({ a, b }, random) => Number(random.bernoulli(a * b)),
    sharesOf(3 / 16, [1 / 48, 1 / 48], [1 / 36, 1 / 36], 5 / 36),
  ],
  [
    'noise that a parameter scales',
    'ab',
    ({ a, b }, random) => a + b * random.normal(),
    sharesOf(5 / 12, [1 / 12, 0], [1 / 12, 0], 1 / 3),
  ],
  ['a rare corner', 'ab', ({ a, b }) => Number(a > 0.85 && b > 0.85), ofProduct(0.15, 0.15)],
  [
    'exponential growth',
    'ab',
    ({ a, b }) => Math.exp(10 * (a + b)),
    ofProduct(Math.expm1(10) / 10, Math.expm1(20) / 20),
  ],
  [
    'log-normal noise',
    'a',
    ({ a }, random) => 6 * a + random.logNormal(),
    sharesOf(3 + Math.E * (Math.E - 1), [3], [3], Math.E * (Math.E - 1)),
  ],
];

for (const samples of [256, undefined]) {
  for (const [name, names, y, truth, vary] of SENSITIVITIES) {
    const trials = samples ? TRIALS : TRIALS / 10;
    const [covered, margins, errors] = [truth.map(() => 0), [], []];
    for (let seed = 0; seed < trials; seed++) {
      const { indices, noise } = await study(sobol, names, y, {
        ...(vary && { vary }),
        measure: 'y',
        samples,
        seed,
      }).catch(
        // The rare corner may never be met, and is then refused.
        () => ({}),
      );
      const found = indices && [
        ...['first', 'total'].flatMap((kind) => Object.values(indices).map((one) => one[kind])),
        noise,
      ];
      for (const [at, share] of truth.entries())
        covered[at] += Number(!found || (found[at].low - 1e-4 <= share && share <= found[at].high + 1e-4));
      if (!found) continue;
      margins.push(Math.max(...found.map(({ low, high }) => (high - low) / 2)));
      errors.push(Math.max(...found.map(({ value }, at) => Math.abs(value - truth[at]))));
    }
    const worst = Math.min(...covered) / trials;
    report(
      `sobol, ${name}, ${samples ?? 'default'} samples: the worst-covered index in ${(100 * worst).toFixed(1)}% of ${trials}, ` +
        `median widest margin ${median(margins).toFixed(3)}, largest error ${Math.max(...errors).toFixed(3)}`,
      worst >= (samples ? 0.92 : 0.85),
    );
  }
}

const bump = (centre, width, x) =>
  Math.exp(-centre.reduce((total, at, axis) => total + ((x['abc'[axis]] - at) / width) ** 2, 0));
/** Each has a greatest mean of 1, but for the flat one. */
const LANDSCAPES = [
  ['a cliff', 'a', ({ a }) => (a <= 0.4 ? a / 0.4 : 0), 0.2],
  [
    'a narrow peak beside a broad one',
    'ab',
    (x) => Math.max(bump([0.8, 0.2], 0.1, x), 0.7 * bump([0.3, 0.6], 0.4, x)),
    0.1,
  ],
  ['a hill in three parameters', 'abc', (x) => bump([0.7, 0.4, 0.2], 0.6, x), 0.2],
  ['a flat', 'ab', () => 1, 1],
];
for (const [name, names, truth, noise] of LANDSCAPES) {
  // Noise that changes with every parameter, which common seeds cannot cancel.
  const y = (x, random) =>
    truth(x) +
    noise *
      new Random(
        random.index(2 ** 30),
        Math.round(1e4 * (x.a + 1e4 * (x.b ?? 0))) + Math.round(7e4 * (x.c ?? 0)),
        0,
        0,
      ).normal();
  const found = [];
  for (let seed = 0; seed < TRIALS; seed++) found.push(await study(optimize, names, y, { maximize: 'y', seed }));
  const share = (test) => found.filter(test).length / TRIALS;
  const covered = share(({ best, value }) => value.low <= truth(best.params) && truth(best.params) <= value.high);
  const near = share(({ best }) => truth(best.params) >= 1 - noise);
  report(
    `optimize, ${name}: within one noise of the best in ${100 * near}%, value covered in ${100 * covered}%, ` +
      `called flat in ${100 * share(({ indifferent }) => indifferent.length === names.length)}%, ` +
      `median ${median(found.map(({ runs }) => runs))} runs`,
    near >= 0.9 && covered >= 0.92,
  );
}
