import type { Model } from '../../learning/model.ts';
import {
  type Estimate,
  estimate,
  estimateEach,
  estimateLargest,
  indexOfLargest,
  thinned,
} from '../../math/statistics.ts';
import { addScaled, distance, dot, evenlySpaced, norm, partWay } from '../../math/vectors.ts';
import { meanOfEach, summarize } from '../fields.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { deployedOf, refitsOf, risksOf, type Stability, stabilityOf, totals } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { wasserstein } from '../probe/wasserstein.ts';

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
/** In margins around the landmarks: wider bounds are not drawn whole. */
const WIDEST_WHOLE = 16;
/** With more parameters, one seed picks the steepest of at most `MOST_AXES`, and only that is measured on all. */
const [FEW_AXES, MOST_AXES] = [2, 24];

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
    const to = apart ?? partWay(first, probe.awayFrom(first), 0.5);
    // Extending the line past a far smaller model, by half the distance between the two, would reach implausible ones.
    const isFar = distance(first, to) > LONGEST_EXTENDED * Math.min(norm(scales), norm(probe.scaleAt(to)));
    return { from: first, to, low: isFar ? 0 : -0.5, high: isFar ? 1 : 1.5 };
  }
  const [least, most] = [Math.min(...landmarks.flat()), Math.max(...landmarks.flat())];
  const room = Math.max(most - least, scales[0]) / 4;
  const [low, high] = probe.bounds[0];
  const reach = high - low <= WIDEST_WHOLE * room ? Infinity : room;
  return { from: [0], to: [1], low: Math.max(low, least - reach), high: Math.min(high, most + reach) };
}

export async function surveyLandscape(probe: DistributionProbe, landmarks: readonly Model[]) {
  const { from, to, low, high } = lineThrough(probe, landmarks);
  const seeds = await probe.fewSeeds();
  const modelAt = (position: number) => probe.allowed(partWay(from, to, position));
  // Samples are bulky, so only two models' are held at a time.
  const positions = evenlySpaced(low, high, CURVE_INTERVALS);
  const models = positions.filter((_, at) => at % (CURVE_INTERVALS / MAP_INTERVALS) === 0).map(modelAt);
  const map: MapEntry[] = [];
  const slopes: number[][] = [];
  let previous: Reading[][] | undefined;
  for (const model of models) {
    const replicates = await probe.read(model, { models, refit: true, gap: true, samples: true }, seeds);
    map.push(toEntry(probe, model, replicates));
    if (previous) slopes.push(slopesBetween(probe, previous, replicates));
    previous = replicates;
  }
  if (from.length > 1) slopes.push(...(await slopesAlongAxes(probe, from, seeds)));
  // After the map, whose runs serve the curve too.
  const points = await Promise.all(
    positions.map(async (position) => {
      const model = modelAt(position);
      return { position, model, risk: estimate(risksOf(await probe.read(model, {}, seeds))) };
    }),
  );
  const curve: Curve = { from, to, points };
  return { curve, map, sensitivity: estimateLargest(slopes) };
}

async function slopesAlongAxes(probe: DistributionProbe, from: Model, seeds: number[]): Promise<number[][]> {
  const slopesTo = async (ends: readonly Model[], some: number[]) => {
    const centre = await probe.read(from, { samples: true }, some);
    const slopes: number[][] = [];
    for (const end of ends) slopes.push(slopesBetween(probe, centre, await probe.read(end, { samples: true }, some)));
    return slopes;
  };
  const ends = thinned(
    probe.otherValues(from).map((value, index) => probe.allowed(from.with(index, value))),
    MOST_AXES,
  );
  if (await probe.isIgnored(from)) return [];
  if (ends.length <= FEW_AXES) return slopesTo(ends, seeds);
  const steepest = indexOfLargest((await slopesTo(ends, probe.freshSeeds.slice(0, 1))).flat());
  return slopesTo([ends[steepest]], seeds);
}

function toEntry(probe: DistributionProbe, model: Model, replicates: Reading[][]): MapEntry {
  const meansOf = (readings: Reading[]) =>
    readings.flatMap(({ samples = [] }, player) => {
      const path = probe.players.length > 1 ? `${probe.players[player].name}.sample` : 'sample';
      return Object.entries(
        meanOfEach(
          samples.map(({ sample }) => sample),
          path,
        ),
      );
    });
  return {
    model,
    ...stabilityOf(replicates),
    refit: estimateEach(refitsOf(replicates)),
    means: summarize(
      replicates.map((readings) => Object.fromEntries(meansOf(readings))),
      estimate,
    ),
    risks: replicates[0][0].risks.map((_, other) => estimate(totals(replicates, ({ risks }) => risks[other]))),
  };
}

/** For each seed, the sensitivity: Wasserstein distance over distance between profiles, maximized over platforms. */
function slopesBetween(probe: DistributionProbe, here: Reading[][], there: Reading[][]): number[] {
  const [from, to] = [here, there].map(([readings]) => probe.toOwn(deployedOf(readings)));
  return here.map((readings, seed) => {
    const shifts = readings.map(({ samples = [] }, player) => wasserstein(samples, there[seed][player].samples ?? []));
    return Math.max(...shifts) / distance(from, to);
  });
}
