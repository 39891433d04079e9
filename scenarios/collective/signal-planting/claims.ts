import type { Result } from 'performative';
import { atLeast, atMost, beats, between, claim, control, near } from 'performative/claims';
import scenario, { markRate, plainRate } from './scenario.ts';

// The bounds speak of the true distribution, so a sample meets them on average. One refit is enough.
const oneRefit = { scenario, until: 1 };
const score = (result: Result) => result.last('success');
const small = { people: 1_000, profiles: 4 };

/** The rarity of the signal, inflated by how much its carriers favour the other label and by the firm's error. */
const resistance = (rarity: number, markedRate: number, error: number) =>
  (rarity * (1 - 2 * markedRate + 2 * error)) / (1 - 2 * error);

/** For small shares the bounds fall below 0, where nothing could break them. So only cases that promise this much count. */
const LEAST_PROMISE = 0.5;

const withLabels = ({ size, rarity, markedRate, error }: Record<'size' | 'rarity' | 'markedRate' | 'error', number>) =>
  1 - (resistance(rarity, markedRate, error) * (1 - size)) / size;

const withoutLabels = ({ size, rarity, markedRate }: Record<'size' | 'rarity' | 'markedRate', number>) =>
  1 - ((1 - markedRate) * rarity) / (markedRate * size);

const planting = claim({
  ...oneRefit,
  name: 'with features and labels, success is at least 1 - resistance × (1 - share) / share',
  given: { size: between(0.05, 0.3), rarity: between(0.01, 0.1), markedRate: between(0, 0.3), error: between(0, 0.2) },
  where: (drawn) => withLabels(drawn) >= LEAST_PROMISE,
  params: ({ size }) => ({ ...small, share: size }),
  measure: score,
  expect: (drawn) => atLeast(withLabels(drawn)),
});

const featuresOnly = claim({
  ...oneRefit,
  name: 'with features only, success is at least 1 - (1 - p) × rarity / (p × share), p being the least good rate',
  given: { size: between(0.2, 0.5), rarity: between(0.005, 0.05), markedRate: between(0.15, 0.2) },
  where: (drawn) => withoutLabels(drawn) >= LEAST_PROMISE,
  params: ({ size }) => ({ ...small, people: 500, strategy: 'feature-only' as const, share: size }),
  measure: score,
  expect: (drawn) => atLeast(withoutLabels(drawn)),
});

const erasure = claim({
  ...oneRefit,
  name: 'erasure succeeds at least 1 - 2 × sensitivity to the mark × (1 - share) / share',
  given: { size: between(0.5, 0.9), rarity: between(0.1, 0.5) },
  params: ({ size }) => ({ ...small, strategy: 'erasure' as const, share: size }),
  measure: score,
  expect({ size, rarity, markedRate, profiles }) {
    const gap = (profile: number) => markRate(profile, profiles, rarity) * (plainRate(profile, profiles) - markedRate);
    const sensitivity = Array.from({ length: profiles }, (_, profile) => gap(profile)).reduce((a, b) => a + b);
    return atLeast(1 - ((2 * sensitivity) / profiles) * ((1 - size) / size));
  },
});

/** One signal point, whose natural carriers all have the other label. */
const onePoint = { people: 2_000, profiles: 1, markedRate: 0, rarity: 0.25 };

const criticalMass = claim({
  ...oneRefit,
  name: 'one signal point is won above a share of resistance / (1 + resistance), and lost below',
  given: { times: between(0.3, 2.5), error: between(0, 0.25) },
  // The two sides' head counts are each off by about 5%, so a third is over four standard deviations.
  where: ({ times }) => Math.abs(Math.log(times)) > 1 / 3,
  params({ times, error }) {
    const odds = times * resistance(onePoint.rarity, 0, error);
    return { ...onePoint, share: odds / (1 + odds) };
  },
  measure: score,
  expect: ({ times }) => near(Number(times > 1), { within: 0.05 }),
});

const clearly = { ...oneRefit, score, by: 0.5 };

export default [
  planting,
  control(planting, 'even if nobody joins', { params: { share: 0 } }),
  claim({
    ...oneRefit,
    name: 'against a signal of rarity 0.01, success 0.9 is secured by a share of 0.091, or 0.130 at error 0.1',
    given: { error: between(0, 0.1) },
    params: ({ error }) => ({ people: 800, markedRate: 0, share: 1 / (1 + 0.1 / resistance(0.01, 0, error)) }),
    measure: score,
    expect: atLeast(0.9),
  }),
  featuresOnly,
  control(featuresOnly, 'even if nobody joins', { params: { share: 0 } }),
  erasure,
  control(erasure, 'even if nobody joins', { params: { share: 0 } }),
  criticalMass,
  claim({
    ...oneRefit,
    name: 'a share of rarity / (1 - success + rarity) secures that success, whatever the firm’s error',
    expected: 'refuted',
    given: { error: between(0.25, 0.4) },
    params: { ...onePoint, people: 1_000, rarity: 0.1, share: 0.2 },
    measure: score,
    expect: atLeast(0.6),
  }),
  claim({
    ...oneRefit,
    name: 'without a collective the mark is not rewarded',
    given: { rarity: between(0.1, 0.5), markedRate: between(0, 0.1) },
    params: { ...small, people: 2_000, share: 0 },
    until: 0,
    blindBecause: 'it is the baseline, and a firm that learns nothing does not reward the mark either',
    measure: score,
    expect: atMost(0.01),
  }),
  beats({
    ...clearly,
    name: 'a rarer signal helps the collective',
    given: { share: between(0.03, 0.06) },
    params: { people: 800 },
    against: { params: { rarity: 0.3 } },
  }),
  beats({
    ...clearly,
    name: 'a better learner helps the collective',
    given: { share: between(0.08, 0.12) },
    params: { people: 800, rarity: 0.05 },
    against: { params: { error: 0.45 } },
  }),
];
