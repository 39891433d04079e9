// The paired comparison of two profiles' performative risks. Both get the same seeds, so most of the noise cancels.

import type { Model } from '../../learning/model.ts';
import { estimate } from '../../math/statistics.ts';
import { addScaled, distance, mean } from '../../math/vectors.ts';
import type { DistributionProbe } from './distribution-probe.ts';
import { deployedOf } from './measures.ts';
import type { Reading } from './readings.ts';

/** One platform's risk, or the sum over all. */
export type RiskOf = (readings: readonly Pick<Reading, 'risk'>[]) => number;

export const totalRisk: RiskOf = (readings) => readings.reduce((total, { risk }) => total + risk, 0);

export const AS_LEARNT = { release: true };
/** Relative differences in risk that may be rounding error. */
export const ROUNDING = 1e-8;

export interface Comparison {
  /** Each seed's risk at the first profile. It is infinite if a run fails. */
  before: number[];
  /** Each seed's risk at the second, less that. */
  rises: number[];
  /** A rise that may be rounding error. */
  rounding: number;
  /** The distance between the two as deployed. */
  apart: number;
}

/** Both profiles are as learnt. */
export async function compareRisks(
  probe: DistributionProbe,
  from: Model,
  to: Model,
  seeds: number[],
  { risk = totalRisk, waitsTwice = false } = {},
): Promise<Comparison> {
  const [first, second] = await Promise.all(
    [from, to].map((profile) => probe.tryReading(profile, { ...AS_LEARNT, waitsTwice }, seeds)),
  );
  const [before, after] = [first, second].map((replicates) => replicates?.map(risk) ?? seeds.map(() => Infinity));
  return {
    before,
    rises: addScaled(after, before, -1),
    rounding: ROUNDING * Math.abs(mean(before)),
    apart: first && second ? distance(deployedOf(first[0]), deployedOf(second[0])) : 0,
  };
}

/** Whether the second profile is significantly worse, or fails to run. */
export const isRise = ({ rises, rounding }: Comparison): boolean =>
  mean(rises) === Infinity || estimate(rises, 0.99).low > rounding;

/** Each profile's risk at a glance, as learnt. */
export const glanceAtRisks =
  (probe: DistributionProbe, risk = totalRisk, seed?: number) =>
  (points: readonly Model[]): Promise<number[]> =>
    Promise.all(
      points.map(async (point) => {
        const readings = await probe.glance(probe.allowed(point), AS_LEARNT, seed);
        return readings ? risk(readings) : Infinity;
      }),
    );
