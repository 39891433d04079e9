// The stable points of a model of several numbers. They lie in the image of the refit, so a space-filling design is
// laid over the bounds, and then over its own image. Newton's method starts from the design's points, and from the
// boundary between each two roots' basins, where a repelling one usually lies.

import type { Model } from '../../learning/model.ts';
import { type Bounds, boxOf, clamp, isDiverged } from '../../math/bounds.ts';
import { type Draws, spaceFilling } from '../../math/search.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { addScaled, dot, inUnits, mean, norm, partWay, scale, sum, type Vector } from '../../math/vectors.ts';
import { doSpansTouch, joinSpans } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { type Drift, DriftField, gradientField, isUsable } from './drift.ts';
import { type Fixed, isPartOf, type Roots } from './fixed-points.ts';
import { Linearization } from './linearization.ts';
import { locate, STEP } from './locate.ts';

/** Without bounds, the design reaches so many scales from the first refit. */
const OPEN_REACH = 4;
const MOST_DESIGNS = 3;
const [FEWEST_POINTS, MOST_POINTS] = [4, 128];
const MOST_STEPS = 20;
/** The differences of a rough loss's refit, which is noisy at every scale, as a share of a unit. */
const ROUGH_WIDTH = 0.4;
const BISECTIONS = 7;
/** The search ends after so many starts in a row find nothing new, and as many more for each root. */
const PATIENCE = 4;
const MOST_ROOTS = 100;

/** `budget` is in glances. */
export async function stableInSpace(probe: DistributionProbe, budget: number, random: Draws): Promise<Roots> {
  const { start, bounds, tinyScale } = probe;
  const first = await new DriftField(probe).glance(start);
  const ends = boxOf(isUsable(first.next) ? [start, first.next] : [start]);
  const reach = probe.scaleAt(ends.map(([low, high]) => Math.max(1, -low, high)));
  const region: Bounds = bounds.map(([low, high], axis) => [
    Number.isFinite(low) ? low : ends[axis][0] - OPEN_REACH * reach[axis],
    Number.isFinite(high) ? high : ends[axis][1] + OPEN_REACH * reach[axis],
  ]);
  const wide = await stableWithin(probe, region, first, budget, random);
  if (!tinyScale) return wide;
  // The wide design has next to no points among models of that size.
  const near: Bounds = bounds.map(([low, high]) => [
    clamp(-OPEN_REACH * tinyScale, low, high),
    clamp(OPEN_REACH * tinyScale, low, high),
  ]);
  const { found, seen, isPartial } = await stableWithin(probe, near, first, budget, random);
  return {
    ...wide,
    found: [...found, ...wide.found],
    seen: [...wide.seen, ...seen],
    isPartial: isPartial || wide.isPartial,
  };
}

async function stableWithin(
  probe: DistributionProbe,
  region: Bounds,
  first: Drift,
  budget: number,
  random: Draws,
): Promise<Roots> {
  const refits = new DriftField(probe);
  const { seen, widths } = await survey(refits, region, first, budget, random);
  probe.learnScale([probe.start, ...seen.map(({ next }) => next)]);
  const search = (field: DriftField) => new RootSearch(field, widths, budget).from(seen);
  const onBounds = ({ next }: Drift) =>
    next.filter((value, axis) => probe.bounds[axis].includes(value) || isDiverged([value]));
  const leaps = seen.every((drift) => 2 * onBounds(drift).length > probe.start.length);
  let roots = leaps ? undefined : await search(refits);
  if (!roots?.found.length) {
    const smooth = await gradientField(probe, seen);
    roots = smooth ? await search(smooth) : (roots ?? (await search(refits)));
  }
  return { ...roots, jumps: [], seen, region };
}

async function survey(field: DriftField, region: Bounds, first: Drift, budget: number, random: Draws) {
  const { probe } = field;
  let box = region;
  const seen = [first];
  const widthsOf = (own: Bounds) => own.map(([low, high]) => high - low);
  const count = clamp(Math.round(budget / 12), FEWEST_POINTS, MOST_POINTS);
  for (let design = 0; design < MOST_DESIGNS; design++) {
    const widths = widthsOf(box);
    const place = (shares: Vector) => probe.allowed(shares.map((share, axis) => box[axis][0] + share * widths[axis]));
    const drifts = await Promise.all(
      spaceFilling(count, box.length, random).map((shares) => field.glance(place(shares))),
    );
    seen.push(...drifts);
    const images = drifts.map(({ next }) => next).filter(isUsable);
    if (images.length < 2) break;
    // An axis whose image is a point keeps its width, which still serves as a unit.
    const image = boxOf(images).map(([low, high], axis): [number, number] => {
      const margin = (high - low) / 4;
      return margin > 1e-6 * widths[axis] && 1.5 * (high - low) < widths[axis]
        ? [low - margin, high + margin]
        : [...box[axis]];
    });
    box = image;
    if (!widthsOf(image).some((width, axis) => width < widths[axis] / 2)) break;
  }
  return { seen: seen.filter(({ pooled }) => !pooled.some(Number.isNaN)), widths: widthsOf(box) };
}

class RootSearch {
  private readonly probe: DistributionProbe;
  private readonly found: Fixed[] = [];
  /** Where searches on one seed have ended. */
  private readonly ends: Model[] = [];
  private readonly pairs: [Model, Model][] = [];
  /** So many of the roots have been put in `pairs`. */
  private paired = 0;
  private spent = 0;

  constructor(
    private readonly field: DriftField,
    private readonly widths: Vector,
    private readonly budget: number,
  ) {
    this.probe = field.probe;
  }

  async from(seen: readonly Drift[]): Promise<Pick<Roots, 'found' | 'isPartial'>> {
    const { found, probe } = this;
    const waiting = [...seen];
    const tried: Model[] = [];
    // Points whose refits lie far from all that is known are the likeliest to lead somewhere new.
    const novelty = ({ next }: Drift) => Math.min(...[...tried, ...this.ends].map((other) => this.apart(other, next)));
    // Each root that is found earns more of the search.
    const isSpent = () => found.length > MOST_ROOTS || this.spent > this.budget * (1 + found.length / 2);
    let isCutShort = false;
    for (let idle = 0; waiting.length > 0 && idle < PATIENCE * (1 + found.length) && !isCutShort; idle++) {
      const [start] = waiting.splice(tried.length && indexOfLargest(waiting.map(novelty)), 1);
      tried.push(start.next);
      const count = found.length;
      await this.follow(start.profile);
      for (let pair = this.nextPair(); pair && !isSpent(); pair = this.nextPair()) {
        await this.follow(await this.watershed(...pair));
      }
      if (found.length > count) idle = -1;
      isCutShort = tried.length > 2 && isSpent();
    }
    // The indices of a continuous map of a box into itself sum to 1 (Poincaré and Hopf).
    const isCountable =
      probe.bounds.flat().every(Number.isFinite) && found.length > 0 && found.every(({ index }) => index !== 0);
    const isUnbalanced = isCountable && !probe.altersFits && sum(found.map(({ index }) => index)) !== 1;
    // Noise can press the end of a stretch against a bound, where it passes for a point of its own.
    const isEnd = ({ profile, span }: Fixed) =>
      !span &&
      profile.some((value, axis) => probe.bounds[axis].includes(value)) &&
      found.some((other) => other.span && isPartOf(probe, other, profile));
    return {
      found: found.filter((point) => !isEnd(point)),
      isPartial: isUnbalanced || (isCutShort && found.length > 1),
    };
  }

  private unitsAt(profile: Model): Vector {
    return this.probe.scaleAt(profile).map((size, axis) => Math.min(size, this.widths[axis]));
  }

  private apart(a: Model, b: Model): number {
    return distanceIn(this.unitsAt(a), a, b);
  }

  private glance(profile: Model): Promise<Drift> {
    this.spent++;
    return this.field.glance(this.probe.allowed(profile));
  }

  private isKnown(profile: Model): boolean {
    return (
      this.ends.some((end) => this.apart(end, profile) < STEP) ||
      this.found.some((point) => isPartOf(this.probe, point, profile))
    );
  }

  private async follow(start: Model): Promise<void> {
    const end = await this.approach(start);
    if (!end) return;
    const { profile, pooled } = end;
    const units = this.unitsAt(profile);
    this.ends.push(profile);
    const noise = await this.field.noiseAt(profile);
    if (!(norm(inUnits(pooled, units)) <= 5 * norm(inUnits(noise, units)) + STEP)) return;
    const { found, probe } = this;
    const point = await locate(this.field, profile, units, { stretches: found.filter(({ span }) => span) });
    if (point?.span) {
      this.addStretch(point, point.span);
      // A closed curve of stable models usually encloses another.
      if (point.paths?.length === 1) await this.follow(point.span.map(mean));
    } else if (point && !found.some((other) => isPartOf(probe, other, point.profile))) found.push(point);
  }

  /** A stretch that branches is found in pieces, so those whose spans touch are joined. */
  private addStretch(stretch: Fixed, span: Bounds): void {
    const reach = scale(this.probe.scaleAt(stretch.profile), 0.1);
    const at = this.found.findIndex((other) => other.span && doSpansTouch(other.span, span, reach));
    if (at < 0) {
      this.found.push(stretch);
      return;
    }
    const [other] = this.found.splice(at, 1);
    this.paired = Math.min(this.paired, this.found.length);
    const joined = joinSpans([span, other.span ?? span]);
    const paths = other.paths && stretch.paths && [...other.paths, ...stretch.paths];
    this.addStretch({ ...other, span: joined, paths, isPartial: other.isPartial || stretch.isPartial }, joined);
  }

  /** Newton's method on one seed. Unlike retraining, it also reaches points that repel. Nothing, if it ends at a known one. */
  private async approach(start: Model): Promise<Drift | undefined> {
    let drift = await this.glance(start);
    for (let step = 0, escapes = 0; step < MOST_STEPS; step++) {
      const { profile, pooled } = drift;
      if (!isUsable(pooled) || this.isKnown(profile)) return undefined;
      const units = this.unitsAt(profile);
      const size = (own: Drift) => norm(inUnits(own.pooled, units));
      if (size(drift) < STEP / 100) break;
      const here = drift;
      const width = here.isRough ? ROUGH_WIDTH : STEP;
      const local = new Linearization(
        async (move) => {
          const isBlocked = this.apart(profile, this.probe.allowed(addScaled(profile, move, 1))) < width / 2;
          return [await this.glance(addScaled(profile, move, isBlocked ? -1 : 1)), here];
        },
        units,
        width,
      );
      const newton = await local.solve(scale(pooled, -1), 0.1);
      const share = Math.min(1, (100 * norm(this.probe.scaleAt(profile))) / norm(newton));
      for (const move of [...[1, 1 / 2, 1 / 8].map((part) => scale(newton, part * share)), pooled]) {
        const next = await this.glance(addScaled(profile, move, 1));
        // Retraining itself leads out of a dip in the drift that holds no root.
        const isEscape = move === pooled && size(here) > 5 * STEP && escapes++ < 3;
        if (!(size(next) < 0.95 * size(here) || isEscape)) continue;
        drift = next;
        break;
      }
      if (drift === here) break;
    }
    return drift;
  }

  /** The closest two roots whose segment has not been searched, and passes by no other. */
  private nextPair(): [Model, Model] | undefined {
    const profiles = this.found.map(({ profile }) => profile);
    for (; this.paired < profiles.length; this.paired++) {
      this.pairs.push(...profiles.slice(0, this.paired).map((other): [Model, Model] => [other, profiles[this.paired]]));
    }
    this.pairs.sort((one, other) => this.apart(...other) - this.apart(...one));
    for (let pair = this.pairs.pop(); pair; pair = this.pairs.pop()) {
      const [a, b] = pair;
      const isOnTheWay = (other: Model) =>
        other !== a && other !== b && this.apart(a, other) + this.apart(other, b) < 1.05 * this.apart(a, b);
      if (!profiles.some(isOnTheWay)) return pair;
    }
    return undefined;
  }

  /** Where, on the way from `a` to `b`, the drift stops pointing back. */
  private async watershed(a: Model, b: Model): Promise<Model> {
    const units = this.unitsAt(a);
    const way = inUnits(addScaled(b, a, -1), units);
    const ends = [a, b];
    for (let step = 0; step < BISECTIONS; step++) {
      const { profile, pooled } = await this.glance(partWay(ends[0], ends[1], 0.5));
      ends[dot(inUnits(pooled, units), way) < 0 ? 0 : 1] = profile;
    }
    return partWay(ends[0], ends[1], 0.5);
  }
}
