import type { Model } from '../../learning/model.ts';
import { project } from '../../math/bounds.ts';
import { type Estimate, estimate, indexOfLargest } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { partOf } from '../probe/joint-models.ts';
import type { Reading } from '../probe/readings.ts';
import { descend, type Failure } from './descent.ts';
import type { Aim } from './finite-differences.ts';
import { type Located, type Point, toPoint } from './points.ts';

/** What one platform could gain by changing its own model, while the others keep theirs. */
export interface Deviation {
  platform: string;
  to: Model;
  /** Measured on seeds that the search has not seen. */
  gain: Estimate;
}

const GRID_INTERVALS = 20;
/** Without bounds, a scan looks this many scales to each side. */
const REACHES = [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 64, 256, 1024];
/** A smaller share of a platform's risk may be the search's own error. */
const NEGLIGIBLE_GAIN = 1e-3;

export const evenlySpaced = (low: number, high: number, intervals: number): number[] =>
  Array.from({ length: intervals + 1 }, (_, step) => (low * (intervals - step) + high * step) / intervals);

/** Values of one parameter to scan, in order: across its bounds, or else ever further from `centre`. */
export function gridOf(
  probe: DistributionProbe,
  index: number,
  centre: Model,
  others: readonly number[] = [],
): number[] {
  const [low, high] = probe.bounds[index];
  const size = Math.max(probe.scaleAt(centre)[index], ...others.map((value) => Math.abs(value - centre[index])));
  const values = Number.isFinite(high - low)
    ? evenlySpaced(low, high, GRID_INTERVALS)
    : REACHES.flatMap((reach) => [centre[index] - reach * size, centre[index] + reach * size]);
  const allowed = [...values, centre[index], ...others].map((value) => project([value], [[low, high]])[0]);
  return [...new Set(allowed)].sort((a, b) => a - b);
}

/** Descends from whichever candidate has the least risk. */
async function minimizeFrom(
  probe: DistributionProbe,
  candidates: readonly Model[],
  aims: Aim[],
): Promise<Located | Failure> {
  const risks = await Promise.all(
    candidates.map(async (one) =>
      mean((await probe.read(one, { release: true }, probe.seeds.slice(0, 2))).map(aims[0].risk)),
    ),
  );
  return descend(probe, candidates[indexOfLargest(risks.map((risk) => -risk))], aims);
}

const totalRisk = (readings: Reading[]) => readings.reduce((total, { risk }) => total + risk, 0);

/** The least performative risk, summed over platforms. */
export const findOptimum = (probe: DistributionProbe, candidates: readonly Model[]): Promise<Located | Failure> =>
  minimizeFrom(probe, candidates, aimsOf(probe));

/** The parameters and the risk of one platform, or else of all together. */
export function aimsOf(probe: DistributionProbe, player?: number): Aim[] {
  if (player === undefined) return probe.start.map((_, index) => ({ index, risk: totalRisk }));
  const risk = (readings: Reading[]) => readings[player].risk;
  return partOf([...probe.start.keys()], probe.players[player]).map((index) => ({ index, risk }));
}

export function findDeviations(probe: DistributionProbe, profile: Model): Promise<Deviation[]> {
  return Promise.all(
    probe.players.map(async (player, position) => {
      const aims = aimsOf(probe, position);
      const { offset, name: platform } = player;
      const candidates =
        aims.length > 1 ? [profile] : gridOf(probe, offset, profile).map((to) => profile.with(offset, to));
      const best = await minimizeFrom(probe, candidates, aims);
      if ('reason' in best)
        return { platform, to: partOf(profile, player).fill(Number.NaN), gain: estimate([Number.NaN]) };
      const [before, after] = await Promise.all(
        [profile, best.profile].map((one) => probe.read(one, { release: true }, probe.freshSeeds)),
      );
      const gain = estimate(before.map((readings, seed) => readings[position].risk - after[seed][position].risk));
      return { platform, to: after[0][position].deployed, gain };
    }),
  );
}

/** A profile from which no platform gains by deviating, searched from `start`. */
export async function findNash(
  probe: DistributionProbe,
  start: Model,
): Promise<(Point & { deviations: Deviation[] }) | Failure> {
  const found = await descend(
    probe,
    start,
    probe.players.flatMap((_, player) => aimsOf(probe, player)),
  );
  if ('reason' in found) return found;
  const [point, deviations] = await Promise.all([toPoint(probe, found), findDeviations(probe, found.profile)]);
  const tempted = deviations.find(
    ({ gain }, player) => !(gain.low <= NEGLIGIBLE_GAIN * Math.abs(point.risks?.[player].value ?? 0)),
  );
  return tempted
    ? { reason: `The search ended at [${point.model}], where ${tempted.platform} still gains by deviating.` }
    : { ...point, deviations };
}
