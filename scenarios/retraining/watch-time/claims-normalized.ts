import { refit } from 'performative/analysis';
import { atMost, between, claim, converges, cycles, isStable, near } from 'performative/claims';
import { atOnce, everyRun, noWhims, ROUNDING } from './claims-plain.ts';
import scenario from './scenario.ts';

const normalized = { ...noWhims, normalize: true };
const opposite = { ...normalized, start: 'opposite' } as const;
const aligned = ({ signal, influence }: { signal: number; influence: number }) => [signal + influence, 0];
const settling = { ...everyRun, until: 100, ...ROUNDING };

const cure = [
  converges({
    name: 'scaling to unit length cures divergence: the fit settles at (signal + influence) times the signal',
    ...settling,
    params: normalized,
    given: { influence: between(-0.4, 5) },
    to: aligned,
  }),
  claim({
    name: 'normalized, the tangent after t + 1 rounds is at most (influence / signal) (influence / (signal + influence))^t',
    ...everyRun,
    params: normalized,
    given: { signal: between(0.5, 3), influence: between(0, 5) },
    until: 6,
    measure: (result) => result.trace('tangent'),
    expect: ({ signal, influence }) =>
      Array.from({ length: 6 }, (_, time) =>
        atMost((influence / signal) * (influence / (signal + influence)) ** time, ROUNDING),
      ),
  }),
  claim({
    name: 'normalized, at an influence of 2, the tangents are 2, 0.944 and 0.560',
    ...everyRun,
    params: { ...normalized, influence: 2 },
    until: 3,
    measure: (result) => result.trace('tangent'),
    expect: near([2, 0.944, 0.56], { within: 0.0005 }),
  }),
];

// The opposite model repels, so over a longer run rounding errors would carry the fit away from it.
const fromOpposite = { ...everyRun, params: opposite, given: { influence: between(2, 5) }, until: 10 };

const starts = [
  claim({
    name: 'normalized, retraining turns towards the signal from any start',
    expected: 'refuted',
    ...fromOpposite,
    measure: (result) => Math.sign(result.last('model')),
    expect: near(1, ROUNDING),
  }),
  converges({
    name: 'normalized, a start opposite the signal stays at (signal - influence) times it, if influence exceeds signal',
    ...fromOpposite,
    to: ({ signal, influence }) => [signal - influence, 0],
    ...ROUNDING,
  }),
  converges({
    name: "normalized, the slightest of viewers' whims frees a start opposite the signal",
    scenario,
    params: { ...opposite, noise: 0.001 },
    given: { influence: between(1.5, 3) },
    until: 100,
    to: aligned,
    // The whims leave each weight a standard error of about 0.0003.
    within: 0.001,
  }),
];

const held = { ...everyRun, given: { influence: between(0.5, 3) }, wait: 0, samples: 40, ...ROUNDING };

const stability = [
  isStable({
    name: 'the limit of normalized fits is stable when deployed unscaled',
    expected: 'refuted',
    ...held,
    params: noWhims,
    model: aligned,
  }),
  claim({
    name: 'at an influence of 2, three times the signal refits to seven times; normalized, the signal refits to itself',
    ...everyRun,
    async experiment(_params, { inputs, runner }) {
      const next = (normalize: boolean, deployed: number[]) =>
        refit(scenario, { ...inputs, runner, ...atOnce, deployed, params: { ...noWhims, influence: 2, normalize } });
      return [...(await next(false, [3, 0])), ...(await next(true, [1, 0]))].map(({ value }) => value);
    },
    expect: near([7, 0, 1, 0], ROUNDING),
  }),
];

const defiance = [
  converges({
    name: 'normalized, the only fixed point attracts at any influence above -signal',
    expected: 'refuted',
    ...settling,
    params: normalized,
    given: { influence: between(-0.9, -0.6) },
    to: aligned,
  }),
  cycles({
    name: 'normalized, below an influence of -signal / 2, the fit alternates between (signal / 2, ±√(influence² - signal² / 4))',
    ...settling,
    params: normalized,
    given: { influence: between(-1.5, -0.6) },
    through: ({ signal, influence }) =>
      [1, -1].map((side) => [signal / 2, side * Math.sqrt(influence ** 2 - signal ** 2 / 4)]),
  }),
];

export default [...cure, ...starts, ...stability, ...defiance];
