// A stable model minimizes the risk on its own data, and need not be the only one that does. Where that risk is level,
// as over the empty band that gaming leaves below a threshold, a refit leaps across it to gain a sample or two. The
// drift then says nothing, so stable models of one parameter are told by what a refit gains on held-out seeds.

import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { estimate, median } from '../../math/statistics.ts';
import { addScaled, distance, mean, partWay } from '../../math/vectors.ts';
import { armsOf, joinSpans, type Property } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitsOf, totals } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { type Drift, DriftField, isUsable } from './drift.ts';
import { distinct, type Fixed, isPartOf } from './fixed-points.ts';
import { STEP } from './locate.ts';
import type { Roots } from './on-line.ts';
import { scannedBetween } from './stretch.ts';

/** The flatness of a parabolic valley is about 4. `PROMISING`, at one glance, earns a look on all seeds. */
const [FLAT, PROMISING] = [10, 3];
/** The search ends after so many models at which all seeds deny what a glance suggested. */
const MOST_DENIALS = 4;
/** Somewhere on a long stretch a gain is significant by chance, so more seeds are added, each time at a stricter level. */
const CONFIDENCES = [0.8, 0.95, 0.998];
const BEYOND_DOUBT = 1 - 1e-6;
/** The drift places ends more sharply than the gain, so its stretch stands if refits gain this share of its width beyond. */
const JUST_BEYOND = 0.25;

/** Adds the stretches over which the risk is level, in place of the points and jumps that the drift showed there. */
export async function withLevelStretches(probe: DistributionProbe, roots: Roots): Promise<Roots> {
  const { seen } = roots;
  let { found, jumps } = roots;
  const isScattered = ({ profile, deviations }: Fixed) => isLeap(probe, profile, deviations);
  const mayBeLevel = seen.some(({ isRough }) => isRough) || jumps.length > 0 || found.some(isScattered);
  // A platform's own `train` or `release` need not minimize anything.
  if (probe.altersFits || !mayBeLevel) return roots;

  const field = new DriftField(probe);
  const judged: Fixed[] = [];
  let denials = 0;
  for (const profile of await likeliestLevel(field, roots)) {
    if (denials >= MOST_DENIALS + roots.found.length + roots.jumps.length) break;
    if (judged.some((stretch) => isPartOf(probe, stretch, profile))) continue;
    if (!(await isLevelAt(field, profile))) {
      denials++;
      continue;
    }
    const known = found.find((point) => point.span && isPartOf(probe, widened(point), profile));
    const stretch = known && (await isWhole(field, known)) ? known : await traceNoGain(field, profile, seen);
    const extent = stretch === known ? widened(stretch) : stretch;
    const isOutside = (model: Model) => !isPartOf(probe, extent, model, () => STEP * probe.scaleAt(model)[0]);
    judged.push(extent);
    found = found.filter((point) => point !== known && isOutside(point.profile));
    found.push({ ...stretch, leaving: await shareLeaving(field, stretch) });
    jumps = jumps.filter((jump) => isOutside([jump]));
  }
  return { ...roots, found: distinct(probe, found), jumps };
}

const widened = (stretch: Fixed): Fixed => ({
  ...stretch,
  span: stretch.span?.map(([low, high]) => [low - JUST_BEYOND * (high - low), high + JUST_BEYOND * (high - low)]),
});

async function isWhole(field: DriftField, stretch: Fixed): Promise<boolean> {
  const beyond = (widened(stretch).span ?? []).flat().filter((end) => isWithin([end], field.probe.bounds));
  return !(await Promise.all(beyond.map((end) => gainsNothing(field, [end])))).includes(true);
}

const isLeap = (probe: DistributionProbe, profile: Model, moves: readonly Model[]) =>
  mean(moves.map(([move]) => Math.abs(move))) > STEP * probe.scaleAt(profile)[0];

/** Each seed's refit, unless some run has none. A drift's steps would not do, as they are lengthened at a cliff. */
async function refitsAt({ probe, seeds }: DriftField, profile: Model): Promise<Model[] | undefined> {
  const replicates = await probe.tryReading(profile, { refit: true }, seeds);
  const refits = replicates && refitsOf(replicates);
  return refits?.every(isUsable) ? refits : undefined;
}

/** For each seed, how much more than the deployed model a rival loses. */
const excessOf = (replicates: readonly Reading[][], rival: number) =>
  totals(replicates, ({ risk, risks }) => risks[rival] - risk);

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
  const excesses = models.map((_, rival) => mean(excessOf(replicates, rival)));
  return mean(excesses.slice(refits.length)) / mean(excesses.slice(0, refits.length).map(Math.abs)) || 0;
}

/** The models at which one glance suggests a level risk, the likeliest first. */
async function likeliestLevel(field: DriftField, { seen, found, jumps }: Roots): Promise<Model[]> {
  const { probe } = field;
  const roots = [...found.map(({ profile }) => profile), ...jumps.map((jump) => [jump])];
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
  // One seed's refit may stay by chance, so what the drift found is tried in any case.
  return [...roots, ...likely.map(({ profile }) => profile)];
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

/** The median refit overfits least, and the nearest is compared with least noise, so they reveal more than the gap does. */
async function gainsNothing(field: DriftField, profile: Model): Promise<boolean> {
  const refits = await refitsAt(field, profile);
  if (!refits) return false;
  const [nearest] = refits.toSorted((a, b) => distance(a, profile) - distance(b, profile));
  const models = [[median(refits.flat())], nearest];
  for (const [stage, confidence] of CONFIDENCES.entries()) {
    const replicates = await field.probe.tryReading(profile, { models }, field.heldOutSeeds(stage + 1));
    if (!replicates) return false;
    const gainsAt = (level: number) =>
      models.some((_, rival) => !(estimate(excessOf(replicates, rival), level).high >= 0));
    if (!gainsAt(confidence)) return true;
    if (gainsAt(BEYOND_DOUBT)) break;
  }
  return false;
}

async function traceNoGain(field: DriftField, start: Model, seen: readonly Drift[]): Promise<Fixed> {
  const { probe } = field;
  const noGain: Property = {
    holds: async (place) => ((await gainsNothing(field, place.profile)) ? place : undefined),
    doubtAt: async (profile) => ((await gainsNothing(field, profile)) ? 0 : Infinity),
    looksBetween: (from, to) => scannedBetween(seen, from, to),
  };
  const arms = await armsOf(probe, start, [1], noGain);
  const span = joinSpans(arms.map((arm) => arm.span));
  const middle = span.map(mean);
  return {
    profile: (await gainsNothing(field, middle)) ? middle : start,
    deviations: field.seeds.map(() => [0]),
    span,
    isPartial: arms.some(({ end }) => end === 'lost'),
    contraction: 1,
    contractionMargin: 0,
    index: 0,
  };
}

/** The share of single seeds' refits, from models across the stretch, that end outside it. */
async function shareLeaving(field: DriftField, stretch: Fixed): Promise<number> {
  const [[low, high]] = stretch.span ?? [];
  const refits = await Promise.all([0.25, 0.5, 0.75].map((share) => refitsAt(field, partWay([low], [high], share))));
  const ends = refits.flatMap((own) => own ?? []);
  return mean(ends.map((end) => Number(!isPartOf(field.probe, stretch, end))));
}
