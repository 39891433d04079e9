// Whether a stable point attracts retraining. Its contraction comes from noisy finite differences, so it is measured
// again, on other steps or more seeds, until it is surely above or below 1 or the budget is spent.

import type { Model } from '../../learning/model.ts';
import { tQuantile } from '../../math/t-quantile.ts';
import type { Vector } from '../../math/vectors.ts';
import { type DriftField, ROUNDING } from './drift.ts';
import { type Linearization, linearizationOn } from './linearization.ts';

export interface Contraction {
  /** The spectral radius of retraining's Jacobian: by how much it multiplies a small departure in the long run. */
  contraction: number;
  /** How far that may be off, at 95%: by noise, or because the refit bends. */
  contractionMargin: number;
  /** It cannot be told whether the contraction is below 1. Always so if the margin includes 1. */
  isBorderline: boolean;
}

/** Where a root lies, and the steps of differences that suit it. Steps are in `units`. */
export interface Site {
  profile: Model;
  units: Vector;
  least: number;
  widest: number;
  /** How far away the true root may be, in each parameter. */
  reach: Vector;
}

/** The side of 1 is tested after each measurement, and so strictly: a wrong side passes 1 time in 1,000 at most. */
const [SURE, USUAL, LIKELY] = [0.998, 0.95, 0.9];
/** What further measurements of one point may cost, in simple reactions. */
const MOST_WORK = 3e6;
const FIRST_CHECKING_SEEDS = 4;
/** Steps are widened by at most this factor at a time, and only if halving them multiplies the noise by the second. */
const [WIDENING, NOISIER] = [4, 1.2];

/** A contraction that is not measured with noise. */
export const exactly = (contraction: number): Contraction => ({
  contraction,
  contractionMargin: 0,
  isBorderline: Math.abs(contraction - 1) <= ROUNDING,
});

export const surelyAttracts = ({ contraction, isBorderline }: Contraction): boolean => contraction < 1 && !isBorderline;

/** `local` is what is known already. */
export async function measureContraction(field: DriftField, local: Linearization, site: Site): Promise<Contraction> {
  const { probe } = field;
  const on = (count: number, step: number) =>
    linearizationOn(field, site.profile, probe.firstSeeds(count), site.units, step);
  let plan = { count: local.seedCount, step: local.widestStep, widest: site.widest };
  let found = judge(local, await on(FIRST_CHECKING_SEEDS, plan.step / 2), site);
  let runsLeft = Infinity;
  while (found.verdict.isBorderline) {
    const next = planAfter(plan, found, site, field.seeds.length);
    if (!next) break;
    // Runs on the same steps are not done again.
    const runs = (4 * local.spectrum.length + 1) * (next.count - (next.step === plan.step ? plan.count : 0));
    runsLeft = Math.min(runsLeft, await probe.refitsWorth(MOST_WORK, site.profile)) - runs;
    if (runsLeft < 0) break;
    plan = next;
    const [coarse, fine] = await Promise.all([on(plan.count, plan.step), on(plan.count, plan.step / 2)]);
    if (!coarse.isMeasurable) break;
    found = judge(coarse, fine, site);
  }
  return found.verdict;
}

type Plan = { count: number; step: number; widest: number };

/** Shorter steps against bias, longer ones or more seeds against noise. Nothing, if none of these can help. */
function planAfter(
  plan: Plan,
  { verdict, bias, noise, gainsByWidth }: Judged,
  { least }: Site,
  usualCount: number,
): Plan | undefined {
  const { count, step, widest } = plan;
  const moreSeeds = { ...plan, count: 2 * count };
  if (noise <= ROUNDING) return undefined;
  if (bias <= noise)
    return gainsByWidth && count >= usualCount && step < widest
      ? { ...plan, step: Math.min(widest, WIDENING * step) }
      : moreSeeds;
  // On the usual seeds, a bias may be chance.
  if (count <= usualCount) return moreSeeds;
  if (step / 2 >= least) return { count, step: step / 2, widest: step / 2 };
  return count > 2 * usualCount && bias > Math.abs(verdict.contraction - 1) + noise ? undefined : moreSeeds;
}

type Judged = { verdict: Contraction; bias: number; noise: number; gainsByWidth: boolean };

/** `fine` has steps half as long as `coarse`. */
function judge(coarse: Linearization, fine: Linearization, { reach, least }: Site): Judged {
  const { contraction, widestStep } = coarse;
  const [noiseAt, fineNoiseAt] = [coarse, fine].map(noiseOf);
  const change = fine.isMeasurable ? Math.abs(fine.contraction - contraction) : 0;
  // An error of first order, as at a kink, is twice what halving the steps changes.
  const truncation = 2.5 * Math.max(0, change - fineNoiseAt(USUAL));
  const bias = truncation + coarse.bendWithin(reach) + coarse.unexplored;
  // Noise can hide the second-order error of widened steps. So all of the change counts, and the short steps must agree.
  const contractionMargin = noiseAt(USUAL) + Math.max(bias, widestStep > least ? (4 / 3) * change : 0);
  const clearance = ({ contraction: own }: Linearization) => Math.sign(contraction - 1) * (own - 1) - ROUNDING;
  const isClear =
    clearance(coarse) > Math.max(contractionMargin, noiseAt(SURE) + bias) &&
    (!fine.isMeasurable || clearance(fine) > fineNoiseAt(LIKELY));
  const [scatter, fineScatter] = [coarse, fine].map((one) => one.contractionError * Math.sqrt(one.seedCount));
  return {
    gainsByWidth: fineScatter > NOISIER * scatter,
    verdict: { contraction, contractionMargin, isBorderline: !isClear },
    bias,
    noise: noiseAt(USUAL),
  };
}

/** Half the width of the contraction's t interval, at any confidence. */
const noiseOf =
  ({ contractionError, seedCount }: Linearization) =>
  (confidence: number) =>
    contractionError && contractionError * tQuantile((1 + confidence) / 2, seedCount - 1);
