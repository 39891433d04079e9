import type { Model } from '../../learning/model.ts';
import { type Estimate, estimate, estimateEach, estimateLargest } from '../../math/statistics.ts';
import { addScaled, distance, dot, norm, scale } from '../../math/vectors.ts';
import { fieldsOf, meanFields, summarise } from '../fields.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { deployedOf, refitsOf, risksOf, type Stability, stabilityOf, totals } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { wasserstein } from '../probe/wasserstein.ts';
import { evenlySpaced } from './optimum.ts';

/** Performative risk along a line: the model at a position is `from` + position × (`to` − `from`), within bounds. */
export interface Curve {
  from: Model;
  to: Model;
  points: { position: number; model: Model; risk: Estimate }[];
}

/** What deploying one model brings about. */
export interface MapEntry extends Stability {
  model: Model;
  refit: Estimate[];
  /** The mean of each number in a sample, by its path. */
  means: Record<string, Estimate>;
  /** The risk of each entry's model, in order, on this entry's data. */
  risks: Estimate[];
}

const CURVE_INTERVALS = 12;
const MAP_INTERVALS = 4;
/** In scales: a longer line ends at its landmarks. */
const LONGEST_EXTENDED = 10;

/** Where a model lies on a curve, unless it is well off the line. */
export function positionOn({ from, to }: Curve, model: Model): number | undefined {
  const direction = addScaled(to, from, -1);
  const position = dot(addScaled(model, from, -1), direction) / dot(direction, direction);
  return distance(addScaled(from, direction, position), model) <= 0.05 * norm(direction) ? position : undefined;
}

/** A line through the first landmark and the next that is apart from it. With one parameter, a position is the model. */
function lineThrough(probe: DistributionProbe, landmarks: readonly Model[]) {
  const [first] = landmarks;
  const scales = probe.scaleAt(first);
  if (first.length > 1) {
    const apart = landmarks.find((other) => distance(other, first) > 0.02 * norm(scales));
    const to = apart ?? scale(addScaled(first, probe.awayFrom(first), 1), 0.5);
    // Extending the line past a far smaller model, by half the distance between the two, would reach implausible ones.
    const isFar = distance(first, to) > LONGEST_EXTENDED * Math.min(norm(scales), norm(probe.scaleAt(to)));
    return { from: first, to, low: isFar ? 0 : -0.5, high: isFar ? 1 : 1.5 };
  }
  const [least, most] = [Math.min(...landmarks.flat()), Math.max(...landmarks.flat())];
  const room = Math.max(most - least, scales[0]) / 4;
  const [low, high] = probe.bounds[0];
  const reach = Number.isFinite(high - low) ? Infinity : room;
  return { from: [0], to: [1], low: Math.max(low, least - reach), high: Math.min(high, most + reach) };
}

export async function surveyLandscape(probe: DistributionProbe, landmarks: readonly Model[]) {
  const { from, to, low, high } = lineThrough(probe, landmarks);
  const modelAt = (position: number) => probe.allowed(addScaled(from, addScaled(to, from, -1), position));
  const points = await Promise.all(
    evenlySpaced(low, high, CURVE_INTERVALS).map(async (position) => {
      const model = modelAt(position);
      return { position, model, risk: estimate(risksOf(await probe.read(model))) };
    }),
  );

  // Samples are bulky, so only two models' are held at a time.
  const models = evenlySpaced(low, high, MAP_INTERVALS).map(modelAt);
  const map: MapEntry[] = [];
  const slopes: number[][] = [];
  let previous: Reading[][] | undefined;
  for (const model of models) {
    const replicates = await probe.read(model, { models, refit: true, gap: true, samples: true });
    map.push(toEntry(probe, model, replicates));
    if (previous) slopes.push(slopesBetween(previous, replicates));
    previous = replicates;
  }
  if (from.length > 1) {
    const centre = await probe.read(from, { samples: true });
    for (const [index, value] of probe.otherValues(from).entries()) {
      slopes.push(slopesBetween(centre, await probe.read(probe.allowed(from.with(index, value)), { samples: true })));
    }
  }
  const curve: Curve = { from, to, points };
  return { curve, map, sensitivity: estimateLargest(slopes) };
}

function toEntry(probe: DistributionProbe, model: Model, replicates: Reading[][]): MapEntry {
  const meansOf = (readings: Reading[]) =>
    readings.flatMap(({ samples = [] }, player) => {
      const path = probe.players.length > 1 ? `${probe.players[player].name}.sample` : 'sample';
      return Object.entries(meanFields(samples.map(({ sample }) => fieldsOf(sample, path))));
    });
  return {
    model,
    ...stabilityOf(replicates),
    refit: estimateEach(refitsOf(replicates)),
    means: summarise(
      replicates.map((readings) => Object.fromEntries(meansOf(readings))),
      estimate,
    ),
    risks: replicates[0][0].risks.map((_, other) => estimate(totals(replicates, ({ risks }) => risks[other]))),
  };
}

/** For each seed, the sensitivity: Wasserstein distance over distance between profiles, maximised over platforms. */
function slopesBetween(here: Reading[][], there: Reading[][]): number[] {
  const [from, to] = [here, there].map(([readings]) => deployedOf(readings));
  return here.map((readings, seed) => {
    const shifts = readings.map(({ samples = [] }, player) => wasserstein(samples, there[seed][player].samples ?? []));
    return Math.max(...shifts) / distance(from, to);
  });
}
