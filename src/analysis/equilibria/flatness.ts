// Where the performative risk does not change: everywhere, or along a ridge or plateau through the optimum.

import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { orthogonalize } from '../../math/matrices.ts';
import type { Found } from '../../math/search.ts';
import { isSignificant, variance } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, type Comparison, compareRisks, glanceAtRisks, ROUNDING } from '../probe/comparison.ts';
import { armsOf, doSpansTouch, evenLooks, type Foothold, joinSpans, type Property } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { risksOf } from '../probe/measures.ts';
import { isUsable } from '../stable/drift.ts';
import type { Stationary } from './newton.ts';

/** With more parameters, the Hessian's flattest direction stands in for the axes. */
const MOST_AXES = 10;
/** Glances for a gap, within each stride along a level stretch of one parameter. */
const MOST_LOOKS = 16;
const MOST_STRETCHES = 8;

/** Whether none of the `ranked` profiles is measurably worse than the first. */
export async function isFlat(probe: DistributionProbe, ranked: readonly Found[]): Promise<boolean> {
  const [best] = ranked;
  const pairs = [
    ...[0.5, 1, 0.25].map((share) => [best.point, ranked[Math.ceil(share * (ranked.length - 1))].point]),
    // Far models may be so noisy that no difference among them shows.
    ...probe.scattered(probe.start, 2, 1).map((near) => [probe.start, near]),
  ];
  for (const [from, to] of pairs) {
    // Fresh seeds, since the first has picked both. Three usually show a slope.
    const riseOn = (count?: number, waitsTwice = false) =>
      compareRisks(probe, from, to, probe.freshSeeds.slice(0, count), { waitsTwice });
    const differs = ({ rises, rounding }: Comparison) => isSignificant(rises, 0.99, rounding);
    if (!differs(await riseOn(3)) && !differs(await riseOn())) continue;
    // What the burn-in leaves over slopes a flat risk, and all but vanishes when the burn-in is doubled.
    const [[rise], [later]] = [await riseOn(1), await riseOn(1, true)].map(({ rises }) => rises);
    if (!(Math.abs(later) < Math.abs(rise) / 20)) return false;
  }
  return probe.bounds.some(([low, high]) => low < high);
}

/** Having just the risk of `origin`, as a property to trace. `noise` is the standard deviation of that risk. */
class Levelness implements Property {
  constructor(
    private readonly probe: DistributionProbe,
    private readonly origin: Model,
    private readonly noise: number,
  ) {}

  /** On ever more seeds, since the first usually says no, and a few agents' choices may cancel on several. */
  async isLevelAt(profile: Model, counts = [1, 3, this.probe.seeds.length]): Promise<boolean> {
    const { probe, origin } = this;
    const away = norm(inUnits(addScaled(profile, origin, -1), probe.scaleAt(origin)));
    // Far below what a run can show, and shrinking near the optimum as a smooth risk's rise does.
    const trifle = this.noise * Math.min(0.01, 0.02 * away ** 2);
    for (const count of counts) {
      const { rises, rounding, apart } = await compareRisks(probe, origin, profile, probe.seeds.slice(0, count));
      // `release` may deploy the two alike.
      const isApart = apart > distance(origin, profile) / 10;
      if (!isApart || !rises.every((rise) => Math.abs(rise) <= rounding / 1e4 + trifle)) return false;
    }
    return true;
  }

  async holds(place: Foothold): Promise<Foothold | undefined> {
    return (await this.isLevelAt(place.profile, [1, 3])) ? place : undefined;
  }

  async doubtAt(profile: Model): Promise<number> {
    const [own, other] = await glanceAtRisks(this.probe)([this.origin, profile]);
    return Math.abs(other - own) / (0.01 * this.noise + ROUNDING * Math.abs(own) + Number.MIN_VALUE);
  }

  looksBetween(from: Model, to: Model): Model[] {
    return evenLooks(this.probe, from, to, MOST_LOOKS / from.length);
  }
}

async function levelnessAt(probe: DistributionProbe, profile: Model): Promise<Levelness> {
  const risks = risksOf(await probe.read(profile, AS_LEARNT, probe.seeds.slice(0, 4)));
  return new Levelness(probe, profile, Math.sqrt(variance(risks)));
}

/** The point, with the span of the ridge or plateau through it on which the risk is just the same, if there is one. */
export async function withLevelSpan(probe: DistributionProbe, point: Stationary): Promise<Stationary> {
  const { profile, flattest } = point;
  const scales = probe.scaleAt(profile);
  const levelness = await levelnessAt(probe, profile);
  const isLevel = async (direction: Vector) => {
    const near = [-0.3, -0.03, 0.03, 0.3].map((share) => probe.allowed(addScaled(profile, direction, share)));
    return (await Promise.all(near.map((one) => levelness.isLevelAt(one)))).includes(true);
  };
  const levelAmong = async (some: readonly Vector[]) => {
    const directions = some.map((one) => scale(one, 1 / norm(inUnits(one, scales)))).filter(isUsable);
    const levels = await Promise.all(directions.map(isLevel));
    return directions.filter((_, at) => levels[at]);
  };
  const axes = profile.length > MOST_AXES ? [] : profile.map((_, axis) => zeros(profile.length).with(axis, 1));
  let directions = await levelAmong(axes);
  if (directions.length === 0 && flattest) directions = await levelAmong([flattest]);
  if (directions.length === 0) return point;

  const arms = await Promise.all(directions.map((direction) => armsOf(probe, profile, direction, levelness)));
  const span = joinSpans(arms.flat().map((arm) => arm.span));
  if (!point.unplaced) return { ...point, span };
  // Along a level direction Newton's steps are only rounding error, and would stretch the span over its ends.
  const basis = directions.map((direction) => scale(direction, 1 / norm(direction)));
  const across = (vector: Vector) => orthogonalize(vector, basis).rest;
  return {
    ...point,
    span,
    deviations: point.deviations.map(across),
    slack: point.slack && across(point.slack).map(Math.abs),
  };
}

/** The level stretch of `best`, grown by those that touch it, and then any others among `tried`, beyond a gap. */
export async function levelStretches(
  probe: DistributionProbe,
  best: Stationary,
  tried: readonly Model[],
): Promise<Stationary[]> {
  const stretches = [best];
  if (!best.span) return stretches;
  const levelness = await levelnessAt(probe, best.profile);
  let traced = 1;
  for (const profile of tried) {
    const isKnown = stretches.some(({ span }) => isWithin(profile, span));
    if (isKnown || (await levelness.doubtAt(profile)) > 1 || !(await levelness.isLevelAt(profile))) continue;
    if (traced++ === MOST_STRETCHES) break;
    const other = await withLevelSpan(probe, { ...best, profile });
    const { span } = other;
    if (!span) continue;
    const at = stretches.findIndex((known) => known.span && doSpansTouch(known.span, span, zeros(profile.length)));
    if (at < 0) stretches.push(other);
    else stretches[at] = { ...stretches[at], span: joinSpans([span, stretches[at].span ?? span]) };
  }
  return stretches;
}
