// Whether an orbit that all but closes is on a cycle. Slow spirals and chaos also come back close to where they were.

import type { Model } from '../../../learning/model.ts';
import { estimate, meanEach, transpose } from '../../../math/statistics.ts';
import { addScaled, distance, dot, mean, norm, partWay } from '../../../math/vectors.ts';
import { intervalsOf } from '../../equilibria/points.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { refitsOf } from '../../probe/measures.ts';
import { isUsable, ROUNDING } from '../drift.ts';

/** Models that retraining deploys in turn, for ever, each with its interval. */
export type Cycle = { model: Model; low: Model; high: Model }[];

/** An orbit has closed if it returns to within this share of its shortest return after fewer steps, or at its end roughly so. */
export const [CLOSED, ROUGHLY] = [1e-3, 0.1];
/** Each seed goes round so many times to find its own cycle. */
const LAPS = 3;
/** Near a cycle, each lap leaves at most this share of a departure. The second leaves no doubt. */
const [CONVERGING, QUICKLY] = [0.9, 0.25];
/** A start inside the cycle is so much nearer to its centre. */
const INSIDE = 0.25;

/** One seed's laps. */
type Laps = Model[][];

const endOf = (lap: readonly Model[]) => lap[lap.length - 1];
const swingOf = (lap: Model[]) => distance(endOf(lap), lap[lap.length - 2]);
const radiusOf = (lap: Model[]) => norm(lap.map((profile) => distance(profile, meanEach(lap))));
/** How far a lap ends from where the one before did. */
const missOf = (laps: Laps, at: number) => addScaled(endOf(laps[at]), endOf(laps[at - 1]), -1);

/** Nothing, if the lap is no cycle, or one seed's accident. */
export async function measureCycle(probe: DistributionProbe, lap: Model[]): Promise<Cycle | undefined> {
  const lapsFrom = (start: Model) =>
    Promise.all(probe.seeds.slice(0, 4).map(async (seed) => [lap, ...(await goRound(probe, start, lap.length, seed))]));
  const bySeed = await lapsFrom(endOf(lap));
  if (isLeaving(bySeed) || bySeed.every(isSliding)) return undefined;
  const cycle = transpose(bySeed.map((laps) => laps[LAPS])).map(intervalsOf);
  const [first, second] = cycle;
  const blur = distance(first.low, first.high) + distance(second.low, second.high);
  if (!(distance(first.model, second.model) > blur + distance(lap[0], lap[1]) / 4)) return undefined;
  if (bySeed.every(isClosing)) return cycle;

  // Noise hides the pace of a spiral. But a cycle draws in an orbit that starts inside it, and a spiral does not.
  const inner = await lapsFrom(probe.allowed(partWay(endOf(lap), meanEach(lap), INSIDE)));
  const gaps = estimate(inner.map((laps, seed) => 1 - radiusOf(laps[LAPS]) / radiusOf(bySeed[seed][LAPS])));
  return gaps.high < INSIDE && gaps.value < INSIDE * CONVERGING ** LAPS ? cycle : undefined;
}

async function goRound(probe: DistributionProbe, start: Model, period: number, seed: number): Promise<Laps> {
  const path = [start];
  for (let step = 0; step < LAPS * period; step++) {
    const [next = []] = refitsOf((await probe.tryReading(path[step], { refit: true, isLandmark: true }, [seed])) ?? []);
    path.push(next.length > 0 && isUsable(next) ? next : path[step]);
  }
  return Array.from({ length: LAPS }, (_, at) => path.slice(1 + at * period, 1 + (at + 1) * period));
}

/** A chaotic orbit passes near cycles too, and then leaves them. A spiral inwards shrinks. */
function isLeaving(bySeed: readonly Laps[]): boolean {
  const swing = (at: number) => mean(bySeed.map((laps) => swingOf(laps[at])));
  const miss = (at: number) => mean(bySeed.map((laps) => norm(missOf(laps, at))));
  return (
    miss(LAPS) > Math.min(ROUGHLY * swing(LAPS), 3 * miss(1) + CLOSED * swing(LAPS)) || swing(LAPS) < 0.95 * swing(1)
  );
}

const isShut = (laps: Laps) => norm(missOf(laps, LAPS)) <= ROUNDING * swingOf(laps[LAPS]);

/** Each lap ends as far beyond the last as that did: inwards, outwards or along the way. */
function isSliding(laps: Laps): boolean {
  const [earlier, later] = [missOf(laps, LAPS - 1), missOf(laps, LAPS)];
  return !isShut(laps) && dot(later, earlier) > CONVERGING * dot(earlier, earlier);
}

const isClosing = (laps: Laps) => isShut(laps) || norm(missOf(laps, LAPS)) < QUICKLY * norm(missOf(laps, LAPS - 1));
