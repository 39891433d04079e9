// Where the performative risk does not change: everywhere, or along a ridge or plateau through the optimum.

import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { orthogonalize } from '../../math/matrices.ts';
import type { Found } from '../../math/search.ts';
import { isSignificant, variance } from '../../math/statistics.ts';
import { addScaled, distance, dot, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, type Comparison, compareRisks, glanceAtRisks, ROUNDING } from '../probe/comparison.ts';
import {
  armsOf,
  doSpansTouch,
  evenLooks,
  FIRST_STRIDE,
  type Foothold,
  joinSpans,
  type Property,
} from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { risksOf } from '../probe/measures.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { isUsable } from '../stable/drift.ts';
import type { Stationary } from './newton.ts';

/** With more parameters, the Hessian's flattest direction stands in for the axes. */
const MOST_AXES = 10;
/** Glances for a gap, within each stride along a level stretch of one parameter. */
const MOST_LOOKS = 16;
const MOST_STRETCHES = 8;
const MOST_CORRECTIONS = 20;
/** The step of a correction's differences, as a share of the scale, and the share of a rise that it may leave. */
const [NUDGE, LEFT_OVER] = [1e-8, 1e-7];

/** The sign test, at 99%, sees through heavy tails, where one seed's outlier swamps the t test. */
const differs = ({ rises, rounding }: Comparison) =>
  isSignificant(rises, 0.99, rounding) ||
  (2 * 0.5 ** rises.length <= 0.01 && rises.every((rise) => rise * Math.sign(rises[0]) > rounding));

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
  async isLevelAt(profile: Model, counts = [1, 3, this.probe.seeds.length], slack = 0): Promise<boolean> {
    const { probe, origin } = this;
    const away = distanceIn(probe.scaleAt(origin), profile, origin);
    // Far below what a run can show, and shrinking near the optimum as a smooth risk's rise does.
    const trifle = this.noise * Math.min(0.01, 0.02 * away ** 2);
    for (const count of counts) {
      const { rises, rounding, apart } = await compareRisks(probe, origin, profile, probe.seeds.slice(0, count));
      // `release` may deploy the two alike.
      const isApart = apart > distance(origin, profile) / 10;
      if (!isApart || !rises.every((rise) => Math.abs(rise) <= rounding / 1e4 + trifle + slack)) return false;
    }
    return true;
  }

  async holds(place: Foothold): Promise<Foothold | undefined> {
    return (await this.isLevelAt(place.profile, [1, 3])) ? place : this.corrected(place);
  }

  /**
   * Back onto a ridge that has curved away, by Polyak's steps, which need only the slope and the risk to be reached.
   * A whole step suits a crease, and a double step a round valley.
   */
  async corrected({ profile: start, tangent }: Foothold): Promise<Foothold | undefined> {
    const { probe, origin } = this;
    if (start.length === 1 || start.length > MOST_AXES) return undefined;
    const scales = probe.scaleAt(origin);
    const first = await this.misfitAt(start);
    let [profile, misfit] = [start, first];
    for (let step = 0; step < MOST_CORRECTIONS && misfit > (LEFT_OVER / 10) * first; step++) {
      const nudged = profile.map((value, axis) => profile.with(axis, value + NUDGE * scales[axis]));
      const slopes = await Promise.all(nudged.map(async (one) => ((await this.misfitAt(one)) - misfit) / NUDGE));
      const move = slopes.map((slope, axis) => (-misfit * slope * scales[axis]) / dot(slopes, slopes));
      if (!isUsable(move)) break;
      const tried = [1, 2].map((times) => probe.allowed(addScaled(profile, move, times)));
      const misfits = await Promise.all(tried.map((one) => this.misfitAt(one)));
      if (!(Math.min(...misfits) < 0.9 * misfit)) break;
      misfit = Math.min(...misfits);
      profile = tried[misfits.indexOf(misfit)];
      // In an ordinary valley the steps lead back to the optimum.
      if (distanceIn(scales, profile, start) > Math.max(FIRST_STRIDE, distanceIn(scales, origin, start)) / 3)
        return undefined;
    }
    if (!(misfit < first / 10) || !(await this.isLevelAt(profile, [1, 3], LEFT_OVER * first))) return undefined;
    const correction = addScaled(profile, start, -1);
    return { profile, tangent: orthogonalize(tangent, [scale(correction, 1 / norm(correction))]).rest };
  }

  /** How far the risk is from that of the origin, on three seeds at once. */
  private async misfitAt(profile: Model): Promise<number> {
    const glanceOn = (seed: number) => glanceAtRisks(this.probe, undefined, seed)([this.origin, profile]);
    return norm((await Promise.all(this.probe.firstSeeds(3).map(glanceOn))).map(([own, other]) => other - own));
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
  const { profile, flattest = [] } = point;
  const scales = probe.scaleAt(profile);
  const levelness = await levelnessAt(probe, profile);
  const isLevel = async (direction: Vector) => {
    const near = [-0.3, -0.03, 0.03, 0.3].map((share) => probe.allowed(addScaled(profile, direction, share)));
    return (await Promise.all(near.map((one) => levelness.isLevelAt(one)))).includes(true);
  };
  const isCurved = async (tangent: Vector) => {
    const near = [-FIRST_STRIDE, FIRST_STRIDE].map((share) => probe.allowed(addScaled(profile, tangent, share)));
    const footholds = await Promise.all(near.map((one) => levelness.corrected({ profile: one, tangent })));
    return footholds.some((one) => one && distance(one.profile, profile) > (FIRST_STRIDE / 2) * norm(tangent));
  };
  const among = async (some: readonly Vector[], test: typeof isLevel) => {
    const directions = some.map((one) => scale(one, 1 / norm(inUnits(one, scales)))).filter(isUsable);
    const passes = await Promise.all(directions.map(test));
    return directions.filter((_, at) => passes[at]);
  };
  const axes = profile.length > MOST_AXES ? [] : profile.map((_, axis) => zeros(profile.length).with(axis, 1));
  let directions = await among(axes, isLevel);
  if (directions.length === 0) directions = await among(flattest, async (one) => (await isLevel(one)) || isCurved(one));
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

/** The optima, with those whose level stretches touch joined, and then any other stretches among `tried`, beyond a gap. */
export async function levelStretches(
  probe: DistributionProbe,
  optima: readonly Stationary[],
  tried: readonly Model[],
): Promise<Stationary[]> {
  const [best] = optima;
  const joined: Stationary[] = [];
  const add = (other: Stationary) => {
    const { span, profile } = other;
    const at = joined.findIndex((known) => span && known.span && doSpansTouch(known.span, span, zeros(profile.length)));
    if (!span || at < 0) joined.push(other);
    else joined[at] = { ...joined[at], span: joinSpans([span, joined[at].span ?? span]) };
  };
  for (const optimum of optima) add(optimum);
  if (!best.span) return joined;
  const levelness = await levelnessAt(probe, best.profile);
  let traced = 1;
  for (const profile of tried) {
    const isKnown = joined.some(({ span }) => span && isWithin(profile, span));
    if (isKnown || (await levelness.doubtAt(profile)) > 1 || !(await levelness.isLevelAt(profile))) continue;
    if (traced++ === MOST_STRETCHES) break;
    const other = await withLevelSpan(probe, { ...best, profile });
    if (other.span) add(other);
  }
  return joined;
}
