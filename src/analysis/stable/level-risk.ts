// A stable model minimizes the risk on its own data, and need not be the only one that does. Where that risk is level,
// as over the empty band that gaming leaves below a threshold, a refit leaps across it to gain a sample or two. The
// drift then says nothing, so stable models are told by what a refit gains on held-out seeds (`gains.ts`).

import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { type Draws, runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { type Estimate, transpose } from '../../math/statistics.ts';
import { addScaled, inUnits, mean, norm, partWay, zeros } from '../../math/vectors.ts';
import { type Arm, armsOf, farEndOf, type Property } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { gapsOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { exactly } from './contraction.ts';
import { type Drift, DriftField, isUsable } from './drift.ts';
import { distinct, type Fixed, hasLength, isPartOf, type Roots } from './fixed-points.ts';
import { gainsNothing, gainsOf, onsetOfGain, refitsAt } from './gains.ts';
import { STEP } from './locate.ts';
import { scannedBetween } from './stretch.ts';

/** The flatness of a parabolic valley is about 4. `PROMISING`, at one glance, earns a look on all seeds. */
const [FLAT, PROMISING] = [10, 3];
/** The search ends after so many models at which all seeds deny what a glance suggested. */
const MOST_DENIALS = 4;
/** The drift places ends more sharply than the gain, so its stretch stands if refits gain this share of its width beyond. */
const JUST_BEYOND = 0.25;
/** A short way from a jump, as a share of the scale. */
const BESIDE = 2 * STEP;
const MOST_TRACED_PARAMETERS = 4;

/**
 * Adds the stretches over which the risk is level, in place of the points and jumps that the drift showed there.
 * `budget` is in glances.
 */
export async function withLevelStretches(
  probe: DistributionProbe,
  roots: Roots,
  budget: number,
  random: Draws,
): Promise<Roots> {
  const { seen } = roots;
  let { found, jumps } = roots;
  const isScattered = ({ profile, deviations }: Fixed) => isLeap(probe, profile, deviations);
  const isLine = probe.start.length === 1;
  // A smooth loss can look rough at a few models far out, where it runs out of digits.
  const isRough = mean(seen.map((drift) => Number(drift.isRough))) > (isLine ? 0 : 0.5);
  if (!isRough && jumps.length === 0 && !found.some(isScattered)) return roots;

  const field = new DriftField(probe);
  // A jump often marks the very end of a stretch, where a refit may gain or not, so both sides are tried too.
  const around = (jump: number) =>
    (isRough ? [0, BESIDE, -BESIDE] : [0]).map((share) => probe.allowed([jump + share * probe.scaleAt([jump])[0]]));
  // One seed's refit may stay by chance, so what the drift found is tried in any case.
  const certain = [...found.map(({ profile }) => profile), ...jumps.flatMap(around)];
  const candidates = [
    ...certain,
    ...(isLine ? await flattestAmong(probe, seen) : []),
    ...(!isLine && isRough ? await nearLeastGap(field, random, budget) : []),
  ];
  const judged: Fixed[] = [];
  let denials = 0;
  for (const profile of candidates) {
    if (denials >= MOST_DENIALS + certain.length) break;
    if (judged.some((stretch) => isPartOf(probe, stretch, profile))) continue;
    if (!(await isLevelAt(field, profile))) {
      denials++;
      continue;
    }
    // A platform's own `train` or `release` need not minimize anything, so a tie is only a sign of a stable model.
    if (probe.altersFits || profile.length > MOST_TRACED_PARAMETERS) return { ...roots, isPartial: true };
    const known = found.find((point) => isLine && point.span && isPartOf(probe, widened(point), profile));
    const stretch = known && (await isWhole(field, known)) ? known : await traceNoGain(field, profile, seen);
    const extent = stretch === known ? widened(stretch) : atWidest(stretch);
    const isOutside = (model: Model) => !isPartOf(probe, extent, model, (axis) => STEP * probe.scaleAt(model)[axis]);
    judged.push(extent);
    found = found.filter((point) => point !== known && isOutside(point.profile));
    found.push({ ...stretch, leaving: await shareLeaving(field, stretch) });
    jumps = jumps.filter((jump) => isOutside([jump]));
  }
  // A search of several parameters can pass by a small stretch, and only a root would have led to it.
  const isPartial = roots.isPartial || (!isLine && found.length === 0);
  return { ...roots, found: distinct(probe, found), jumps, isPartial };
}

/** One seed's least gap may lie just outside a stretch, so models on the way to its refit are tried too. */
async function nearLeastGap(field: DriftField, random: Draws, budget: number): Promise<Model[]> {
  const [least] = await searchGaps(field.probe, random, { budget });
  const next = least && (await field.at(least)).next;
  return next && isUsable(next) ? [0, 0.25, 0.5].map((share) => partWay(least, next, share)) : [];
}

export const GAP = { gap: true, release: true };

/** The profiles, as learnt, of least stability gap that a global search finds, best first. */
export async function searchGaps(
  probe: DistributionProbe,
  random: Draws,
  { onVisit, ...options }: { budget?: number; hints?: readonly Model[]; onVisit?(point: Model): void },
): Promise<Model[]> {
  const glance = async (point: Model) => {
    onVisit?.(probe.allowed(point));
    const readings = await probe.glance(probe.allowed(point), GAP);
    return readings ? gapsOf([readings])[0] : Infinity;
  };
  const search = searchAround({ centre: probe.start, bounds: probe.bounds, random, ...options });
  const lowest = await runSearch(search, (points) => Promise.all(points.map(glance)));
  return lowest.map(({ point }) => probe.allowed(point));
}

const widened = (stretch: Fixed): Fixed => ({
  ...stretch,
  span: stretch.span?.map(([low, high]) => [low - JUST_BEYOND * (high - low), high + JUST_BEYOND * (high - low)]),
});

const atWidest = (stretch: Fixed): Fixed => ({
  ...stretch,
  span: stretch.ends?.map(([lower, upper]) => [lower.low, upper.high]) ?? stretch.span,
});

async function isWhole(field: DriftField, stretch: Fixed): Promise<boolean> {
  const beyond = (widened(stretch).span ?? []).flat().filter((end) => isWithin([end], field.probe.bounds));
  return !(await Promise.all(beyond.map((end) => gainsNothing(field, [end])))).includes(true);
}

const isLeap = (probe: DistributionProbe, profile: Model, moves: readonly Model[]) =>
  mean(moves.map((move) => norm(inUnits(move, probe.scaleAt(profile))))) > STEP * Math.sqrt(profile.length);

/** What going twice as far as the refits costs, over what the refits themselves change. Nil unless they leap. */
async function flatnessAt(
  probe: DistributionProbe,
  profile: Model,
  refits: readonly Model[],
  score: (models: Model[]) => Promise<Reading[][] | undefined>,
): Promise<number> {
  const moves = refits.map((refit) => addScaled(refit, profile, -1));
  if (!refits.every(isUsable) || !isLeap(probe, profile, moves)) return 0;
  const models = [...refits, ...moves.map((move) => probe.allowed(addScaled(profile, move, 2)))];
  const replicates = await score(models);
  if (!replicates) return 0;
  const gains = models.map((_, rival) => mean(gainsOf(replicates, rival)));
  return -mean(gains.slice(refits.length)) / mean(gains.slice(0, refits.length).map(Math.abs)) || 0;
}

/** The models at which one glance suggests a level risk, the likeliest first. */
async function flattestAmong(probe: DistributionProbe, seen: readonly Drift[]): Promise<Model[]> {
  const rated = await Promise.all(
    seen.map(async ({ profile, next }) => ({
      profile,
      flatness: await flatnessAt(probe, profile, [next], async (models) => {
        const readings = await probe.glance(profile, { models }, probe.freshSeeds[0]);
        return readings && [readings];
      }),
    })),
  );
  const likely = rated.filter(({ flatness }) => flatness > PROMISING).sort((a, b) => b.flatness - a.flatness);
  return likely.map(({ profile }) => profile);
}

/** Refits go far and change nothing on fresh seeds, though going as far again costs much: the valley has a flat floor. */
async function isLevelAt(field: DriftField, profile: Model): Promise<boolean> {
  const { probe } = field;
  const refits = await refitsAt(field, profile);
  const score = (models: Model[]) => probe.tryReading(profile, { models }, field.heldOutSeeds());
  return (
    refits !== undefined && (await flatnessAt(probe, profile, refits, score)) > FLAT && gainsNothing(field, profile)
  );
}

/** Along each parameter in turn, and on from the middle of what was found. */
async function traceNoGain(field: DriftField, start: Model, seen: readonly Drift[]): Promise<Fixed> {
  const noGain: Property = {
    holds: async (place) => ((await gainsNothing(field, place.profile)) ? place : undefined),
    doubtAt: async (profile) => ((await gainsNothing(field, profile)) ? 0 : Infinity),
    looksBetween: (from, to) => (start.length === 1 ? scannedBetween(seen, from, to) : []),
  };
  const ends: [Estimate, Estimate][] = [];
  let [profile, isPartial] = [start, start.length > 1];
  for (const axis of start.keys()) {
    const [up, down] = await armsOf(field.probe, profile, zeros(start.length).with(axis, 1), noGain);
    const middle = profile.with(axis, mean([down.span[axis][0], up.span[axis][1]]));
    const [lower, upper] = await Promise.all([endOf(field, middle, down, axis, 0), endOf(field, middle, up, axis, 1)]);
    const centre = profile.with(axis, mean([lower.value, upper.value]));
    if (await gainsNothing(field, centre)) profile = centre;
    ends.push([lower, upper]);
    isPartial ||= up.end === 'lost' || down.end === 'lost';
  }
  return {
    profile,
    deviations: field.seeds.map(() => zeros(start.length)),
    span: ends.map(([lower, upper]) =>
      hasLength([lower, upper]) ? [lower.value, upper.value] : [lower.low, upper.high],
    ),
    ends,
    isPartial,
    ...exactly(1),
    index: 0,
  };
}

/** The lower (`side` 0) or upper end of a stretch, from an arm that runs along an axis. */
async function endOf(field: DriftField, middle: Model, arm: Arm, axis: number, side: 0 | 1): Promise<Estimate> {
  const outermost = arm.span[axis][side];
  if (arm.end !== 'edge') return { value: outermost, low: outermost, high: outermost };
  const last = farEndOf(arm);
  const onset = await onsetOfGain(field, middle, last);
  const [value, innermost] = [onset.value, onset.low].map((share) => partWay(middle, last, share)[axis]);
  return { value, low: Math.min(innermost, outermost), high: Math.max(innermost, outermost) };
}

/** The share of single seeds' refits, from models across the stretch, that end outside it. */
async function shareLeaving(field: DriftField, stretch: Fixed): Promise<number> {
  const [low, high] = transpose(stretch.span ?? []);
  const refits = await Promise.all([0.25, 0.5, 0.75].map((share) => refitsAt(field, partWay(low, high, share))));
  const ends = refits.flatMap((own) => own ?? []);
  return mean(ends.map((end) => Number(!isPartOf(field.probe, atWidest(stretch), end))));
}
