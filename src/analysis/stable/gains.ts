// What a refit gains over the deployed model, on seeds that the refit has not seen.

import type { Model } from '../../learning/model.ts';
import { multiply, pseudoInverse } from '../../math/matrices.ts';
import {
  centred,
  type Estimate,
  estimate,
  indexOfLargest,
  median,
  standardError,
  transpose,
} from '../../math/statistics.ts';
import { distance, dot, evenlySpaced, mean, partWay, sum } from '../../math/vectors.ts';
import { refitsOf, totals } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { type DriftField, isUsable } from './drift.ts';

/** Somewhere on a long stretch a gain is significant by chance, so more seeds are added, each time at a stricter level. */
const CONFIDENCES = [0.8, 0.95, 0.998];
const BEYOND_DOUBT = 1 - 1e-6;
/** Past the end of a stretch, the gain may set in as a step, a ramp or a parabola. */
const POWERS = [0, 1, 2];
/** Where it is measured, in half-widths of the stretch beyond the last model with no significant gain. */
const REACHES = [0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1];
/** In standard errors: a gain so clear that those further out would add more bias than precision. */
const CLEAR = 12;
const ONSETS_TRIED = 100;
/** The share by which a gain may depart from all of those shapes. */
const MISSHAPEN = 0.05;
/** The likelihood ratio at the end of a 99% interval. The covariance is itself estimated, so it covers less often. */
const PLAUSIBLE = 0.036;

/** Each seed's refit, unless some run has none. A drift's steps would not do, as they are lengthened at a cliff. */
export async function refitsAt({ probe, seeds }: DriftField, profile: Model): Promise<Model[] | undefined> {
  const replicates = await probe.tryReading(profile, { refit: true }, seeds);
  const refits = replicates && refitsOf(replicates);
  return refits?.every(isUsable) ? refits : undefined;
}

/** For each seed, how much less than the deployed model one of the scored models loses. */
export const gainsOf = (replicates: readonly Reading[][], rival: number): number[] =>
  totals(replicates, ({ risk, risks }) => risk - risks[rival]);

/**
 * For each of two refits, its gain on each held-out seed. The median refit overfits least, and the nearest is compared
 * with least noise, so they reveal more than the stability gap does.
 */
async function gainsAt(field: DriftField, profile: Model, batches: number): Promise<number[][] | undefined> {
  const refits = await refitsAt(field, profile);
  if (!refits) return undefined;
  const [nearest] = refits.toSorted((a, b) => distance(a, profile) - distance(b, profile));
  const models = [field.probe.allowed(transpose(refits).map(median)), nearest];
  const replicates = await field.probe.tryReading(profile, { models }, field.heldOutSeeds(batches));
  return replicates && models.map((_, rival) => gainsOf(replicates, rival));
}

export async function gainsNothing(field: DriftField, profile: Model): Promise<boolean> {
  for (const [stage, confidence] of CONFIDENCES.entries()) {
    const gains = await gainsAt(field, profile, stage + 1);
    const isGain = (level: number) => !gains?.every((own) => estimate(own, level).low <= 0);
    if (!isGain(confidence)) return true;
    if (isGain(BEYOND_DOUBT)) break;
  }
  return false;
}

/**
 * Where refits begin to gain, as a share of the way from `middle` to `last`, the last model with no significant gain.
 * A gain shows only some way past its onset, so it is measured further out and extrapolated back.
 */
export async function onsetOfGain(field: DriftField, middle: Model, last: Model): Promise<Estimate> {
  const points: { share: number; gains: number[] }[] = [];
  for (const reach of REACHES) {
    const profile = field.probe.allowed(partWay(middle, last, 1 + reach));
    const share = distance(middle, profile) / distance(middle, last);
    const rivals = share !== points.at(-1)?.share && (await gainsAt(field, profile, CONFIDENCES.length));
    if (!rivals) break;
    const gains = rivals[indexOfLargest(rivals.map(mean))];
    points.push({ share, gains });
    if (points.length >= 3 && mean(gains) > CLEAR * standardError(gains)) break;
  }
  const means = points.map(({ gains }) => mean(gains));
  // Generalized least squares, since the gains share seeds.
  const scatter = points.map(({ gains }) => centred(gains));
  const covariance = scatter.map((row, at) =>
    scatter.map(
      (column, other) =>
        dot(row, column) / (row.length * (row.length - 1)) +
        (at === other ? (MISSHAPEN * (Math.abs(means[at]) + Math.max(...means) / 10)) ** 2 : 0),
    ),
  );
  const weights = pseudoInverse(covariance);
  const misfitOf = (onset: number, power: number) => {
    const shape = points.map(({ share }) => (share > onset + 1e-9 ? (share - onset) ** power : 0));
    const weighted = multiply(weights, shape);
    return -(Math.max(0, dot(means, weighted)) ** 2) / dot(shape, weighted) || 0;
  };
  const onsets = evenlySpaced(0, 1, ONSETS_TRIED);
  const misfits = onsets.map((onset) => Math.min(...POWERS.map((power) => misfitOf(onset, power))));
  const likelihoods = misfits.map((misfit) => Math.exp((Math.min(...misfits) - misfit) / 2));
  const innermost = likelihoods.findIndex((likelihood) => likelihood > PLAUSIBLE);
  // The interval also allows for an onset between two of the models measured. For the estimate, likelihoods are squared,
  // so that the long tail that a parabola allows does not pull the estimate inwards.
  const emphases = likelihoods.map((likelihood) => likelihood ** 2);
  return { value: dot(onsets, emphases) / sum(emphases), low: Math.max(0, onsets[innermost] - REACHES[1]), high: 1 };
}
