import type { Model } from '../../learning/model.ts';
import type { Bounds } from '../../math/bounds.ts';
import { project } from '../../math/bounds.ts';
import { type Estimate, estimate, estimateEach, transpose } from '../../math/statistics.ts';
import { addScaled, inUnits, mean, norm, type Vector } from '../../math/vectors.ts';
import { joinSpans } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { deployedOf, risksOf, type Stability, stabilityOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';

/** Where a search over all seeds together ended. */
export interface Located {
  profile: Model;
  /** For each seed, how far from there a search on it alone would end, to first order. */
  deviations: Vector[];
  /** The search's own error in each parameter. */
  slack?: Vector;
  /** The box that a stretch of such profiles spans. */
  span?: Bounds;
  /** The box of the profiles that the seeds cannot tell from it, where `deviations` may understate that. */
  floor?: Bounds;
  /** The profile is as learnt, not as deployed. */
  release?: boolean;
}

/** A model found by a search, with an interval for each parameter. The gap comes from fresh seeds. */
export interface Point extends Stability {
  model: Model;
  low: Model;
  high: Model;
  /** It stands for a stretch of such models, which `low` and `high` span. */
  isStretch: boolean;
  /** The parameters that lie on one of their bounds. */
  onBounds: number[];
  /** Where there are several platforms, each one's share of `risk`. */
  risks?: Estimate[];
}

/** The mean of each seed's own profile, with an interval for each parameter. */
export function intervalsOf(profiles: readonly Model[]): Pick<Point, 'model' | 'low' | 'high'> {
  const estimates = estimateEach(profiles);
  const [model, low, high] = (['value', 'low', 'high'] as const).map((part) => estimates.map((one) => one[part]));
  return { model, low, high };
}

export async function toPoint(
  probe: DistributionProbe,
  { profile, deviations, slack, span, floor, release }: Located,
): Promise<Point> {
  const alone = deviations.map((deviation) => addScaled(profile, deviation, 1));
  const seeds = probe.firstSeeds(alone.length);
  const [here, checked, there] = await Promise.all([
    probe.read(profile, { release }, seeds),
    probe.read(
      profile,
      { release, gap: true },
      probe.freshSeedsFor(seeds, Math.max(4, (await probe.fewSeeds()).length)),
    ),
    Promise.all(alone.map(async (own, seed) => (await probe.read(probe.allowed(own), { release }, [seeds[seed]]))[0])),
  ]);
  const model = deployedOf(here[0]);
  const isAltered = String(model) !== String(profile);
  // A `release` such as normalizing turns scatter in one parameter into a bias in another, at second order.
  const scales = probe.scaleAt(profile);
  const bending = probe.altersFits ? mean(deviations.map((own) => norm(inUnits(own, scales)) ** 2)) / 2 : 0;
  const margins = estimateEach(isAltered ? there.map(deployedOf) : alone).map(
    ({ value, high }, index) => high - value + (slack?.[index] ?? 0) + bending * scales[index],
  );
  const box = span && floor ? joinSpans([span, floor]) : (span ?? floor);
  const end = (sign: number) => project(addScaled(model, margins, sign), isAltered ? undefined : probe.bounds);

  // Each seed's risk is taken at its own point, so that the interval includes the uncertainty in the point's location.
  const centred = (atPoint: number[], atOwn: number[]) => atOwn.map((risk) => risk + mean(atPoint) - mean(atOwn));
  const byPlatform = (replicates: Reading[][]) => transpose(replicates).map((one) => one.map(({ risk }) => risk));
  const ownRisks = byPlatform(there);
  return {
    model,
    low: end(-1).map((value, index) => Math.min(value, box?.[index][0] ?? value)),
    high: end(1).map((value, index) => Math.max(value, box?.[index][1] ?? value)),
    isStretch: span !== undefined,
    onBounds: probe.bounds.flatMap(([low, high], index) =>
      low < high && [low, high].includes(profile[index]) ? [index] : [],
    ),
    ...stabilityOf(checked, centred(risksOf(here), risksOf(there))),
    ...(probe.players.length > 1 && {
      risks: byPlatform(here).map((risks, player) => estimate(centred(risks, ownRisks[player]))),
    }),
  };
}
