// Stretches of stable models. Where the drift has no measurable slope, the models that are still are traced. They are a
// stretch only if they end sharply: a single point in much noise also has still models around it.

import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { isSignificant, median } from '../../math/statistics.ts';
import { addScaled, distance, dot, mean, norm, partWay, scale, type Vector } from '../../math/vectors.ts';
import {
  type Arm,
  armsOf,
  evenLooks,
  type Foothold,
  farEndOf,
  joinSpans,
  type Property,
} from '../probe/continuation.ts';
import { exactly, measureContraction, type Site } from './contraction.ts';
import { type Drift, type DriftField, isUsable } from './drift.ts';
import type { Fixed } from './fixed-points.ts';
import type { Linearization } from './linearization.ts';

/** The burn-in leaves a bias, and so do differences across a curve. Below this slope of the drift, that could fake a root. */
export const LEAST_RESTORING = 1e-3;
const MOST_FLAT_DIRECTIONS = 4;
const MOST_CORRECTIONS = 4;
/** Glances for a gap, within each stride in several parameters. */
const MOST_LOOKS = 3;
/** About so many standard errors of drift are told from none. */
const DETECTABLE = 4;
/** Around a single point, twice as far out as the still models reach, the drift is twice what is detectable. */
const SHARP = 4;
/** The share of a line that is left out at each end, where noise blurs its edge. */
const FRINGE = 0.2;
/** In simple reactions. */
const WORK_FOR_TILT = 2e6;

export interface Flat {
  drift: Drift;
  local: Linearization;
  /** In how many directions the drift has no measurable slope. */
  count: number;
  steps: Pick<Site, 'units' | 'least' | 'widest'>;
  linearize(profile: Model): Promise<Linearization>;
}

/** The models of a scan of one parameter that lie between two others. */
export const scannedBetween = (seen: readonly Drift[], [from]: Model, [to]: Model): Model[] =>
  seen.map(({ profile }) => profile).filter(([at]) => (at - from) * (at - to) < 0);

/** Being still, as a property to trace. `seen` is the scan, on a line. */
class Stillness implements Property {
  readonly blur: number;
  /** The size of the standard error at each model that was still. */
  readonly errors: number[];
  private glanceNoise: Promise<Vector> | undefined;

  constructor(
    private readonly field: DriftField,
    private readonly flat: Flat,
    private readonly seen: readonly Drift[],
  ) {
    const { errors } = flat.drift;
    this.errors = [norm(errors)];
    this.blur = this.isThin ? DETECTABLE * norm(errors) : 0;
  }

  /** The stretch has fewer dimensions than the model, and so may curve. */
  get isThin(): boolean {
    return this.flat.count < this.flat.drift.profile.length;
  }

  /** The drift that the burn-in may leave over. */
  allowanceAt(profile: Model): number {
    const { window, start } = this.field.probe;
    return window.wait > 0 ? (LEAST_RESTORING / 5) * distance(profile, start) : 0;
  }

  async holds(place: Foothold): Promise<Foothold | undefined> {
    const drift = await this.field.at(place.profile);
    if (this.isStill(drift)) return place;
    return this.isThin && isUsable(drift.pooled) ? this.corrected(drift, place.tangent) : undefined;
  }

  async doubtAt(profile: Model): Promise<number> {
    const { field } = this;
    const origin = this.flat.drift.profile;
    this.glanceNoise ??= field.noiseAt(origin);
    const level = DETECTABLE * norm(await this.glanceNoise) + 1e-6 * norm(field.probe.scaleAt(origin));
    return norm((await field.glance(profile)).pooled) / level;
  }

  looksBetween(from: Model, to: Model): Model[] {
    if (from.length > 1) return evenLooks(this.field.probe, from, to, MOST_LOOKS);
    return scannedBetween(this.seen, from, to);
  }

  private isStill(drift: Drift, slack = 0): boolean {
    const isStill = this.field.isStill(drift, this.allowanceAt(drift.profile) + slack);
    if (isStill) this.errors.push(norm(drift.errors));
    return isStill;
  }

  /** Gauss-Newton steps back onto the stretch, across its flat directions. */
  private async corrected(start: Drift, tangent: Vector): Promise<Foothold | undefined> {
    const { field, flat } = this;
    const local = await flat.linearize(start.profile);
    if (!local.isMeasurable) return undefined;
    const slack = LEAST_RESTORING * distance(start.profile, flat.drift.profile);
    let drift = start;
    const foothold = () => ({ profile: drift.profile, tangent: local.alongFlattest(tangent, flat.count) });
    for (let step = 0; step < MOST_CORRECTIONS; step++) {
      const before = norm(drift.pooled);
      const move = local.solveAcross(scale(drift.pooled, -1), flat.count);
      drift = await field.at(field.probe.allowed(addScaled(drift.profile, move, 1)));
      if (this.isStill(drift, slack)) return foothold();
      if (!(norm(drift.pooled) < 0.7 * before)) break;
    }
    // Somewhere along a curve, a drift is significant by chance. Fresh seeds must agree that it ends here.
    const isMarginal = norm(drift.pooled) < 2 * DETECTABLE * norm(drift.errors);
    const isChance = isMarginal && this.isStill(await field.at(drift.profile, field.probe.freshSeeds), slack);
    return isChance ? foothold() : undefined;
  }
}

/** The stretch through a root, or else the root with the still models around it as its interval. */
export async function traceStill(field: DriftField, flat: Flat, seen: readonly Drift[]): Promise<Fixed | undefined> {
  const { probe } = field;
  const { drift, local, count } = flat;
  const stillness = new Stillness(field, flat, seen);
  // So far out, what is left after the burn-in outweighs any steady drift.
  if (stillness.allowanceAt(drift.profile) > norm(probe.scaleAt(probe.start))) return undefined;

  const directions = local.flattest(Math.min(count, MOST_FLAT_DIRECTIONS));
  const lines = await Promise.all(directions.map((one) => armsOf(probe, drift.profile, one, stillness)));
  const arms = lines.flat();
  const span = joinSpans(arms.map((arm) => arm.span));
  // A point at the very end of a stretch would stand for it badly.
  const middle = probe.allowed(span.map(([low, high]) => (low + high) / 2));
  const isShort = distance(middle, drift.profile) < 4 * norm(probe.scaleAt(drift.profile));
  const isCentred = isShort && !stillness.isThin && (await stillness.holds({ profile: middle, tangent: [] }));
  const profile = isCentred ? middle : drift.profile;
  const deviations = drift.bySeed.map((own) => local.solveAcross(addScaled(drift.pooled, own, -1), count));

  const detectable = DETECTABLE * median(stillness.errors);
  // Only a slope that is known to be less than the least shows a stretch, however it ends.
  const isNoisy = !(DETECTABLE * local.noise < LEAST_RESTORING);
  const isSharp =
    !isNoisy || (await Promise.all(lines.map((line) => endsSharply(field, line, detectable)))).includes(true);
  const canTilt = isNoisy && isSharp && !stillness.isThin && !drift.isRough;
  const tilts = canTilt ? await Promise.all(lines.map((line) => tiltOf(field, line))) : [0];
  if (!isSharp || !tilts.includes(0)) {
    const slack = span.map(([low, high], axis) => Math.max(high - profile[axis], profile[axis] - low));
    const site = { ...flat.steps, profile, reach: slack };
    const measured = await measureContraction(field, local, site);
    // Around a point that repels, the still models may hide others.
    const isPartial = measured.contraction > 1 || tilts.some((tilt) => tilt > 0);
    return { profile, deviations, slack, isPartial, ...measured, index: 0 };
  }
  // Lines through a surface or a solid show its whole span only if they run to the limits of the search.
  const isOpen = ({ end }: Arm) => end === 'open';
  const isPartial = arms.some(({ end }) => end === 'lost') || (count > 1 && !arms.every(isOpen));
  const paths = stillness.isThin && count === 1 ? arms.map(({ path }) => path) : undefined;
  return { profile, deviations, span, paths, isPartial, ...exactly(1), index: 0 };
}

/** Whether the still models along a line are more than noise would put around a single point. */
async function endsSharply(field: DriftField, line: readonly Arm[], detectable: number): Promise<boolean> {
  const edges = line.filter(({ end }) => end === 'edge');
  if (edges.length === 0) return true;
  const [first, last] = line.map(farEndOf);
  const middle = partWay(first, last, 0.5);
  const isSharp = async (arm: Arm) => {
    // If the other arm is cut off by a bound, the point may lie as far away as that.
    const beyond = field.probe.allowed(partWay(middle, farEndOf(arm), edges.length === 2 ? 2 : 1.5));
    return !(norm((await field.at(beyond)).pooled) <= SHARP * detectable);
  };
  return (await Promise.all(edges.map(isSharp))).includes(true);
}

/** The slope of the drift along a whole line, or 0 if fresh seeds find none. Short differences can miss it. */
async function tiltOf(field: DriftField, line: readonly Arm[]): Promise<number> {
  const [first, last = first] = line.map(farEndOf);
  const ends = [FRINGE, 1 - FRINGE].map((share) => partWay(first, last, share));
  const chord = addScaled(ends[1], ends[0], -1);
  const times = clamp(Math.floor((await field.probe.refitsWorth(WORK_FOR_TILT, first)) / 2 / field.seeds.length), 1, 8);
  const [from, to] = await Promise.all(ends.map((end) => field.at(end, field.heldOutSeeds(times))));
  if (!(isUsable(from.pooled) && isUsable(to.pooled) && norm(chord) > 0)) return 0;
  const slopes = to.bySeed.map((own, seed) => dot(addScaled(own, from.bySeed[seed], -1), chord) / dot(chord, chord));
  return isSignificant(slopes, 0.999, LEAST_RESTORING) ? mean(slopes) : 0;
}
