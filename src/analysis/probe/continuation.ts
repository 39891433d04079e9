// Follows a stretch of profiles that share a property, such as being stable, by predictor-corrector continuation:
// stride along the tangent, step back onto the stretch, and bisect where that fails.

import type { Model } from '../../learning/model.ts';
import { type Bounds, boxOf, clamp, project } from '../../math/bounds.ts';
import { indexOfLargest, transpose } from '../../math/statistics.ts';
import {
  addScaled,
  distance,
  dot,
  evenlySpaced,
  inUnits,
  norm,
  partWay,
  scale,
  type Vector,
} from '../../math/vectors.ts';
import { distanceIn, type ProfileSpace } from './profile-space.ts';

/** A profile on a stretch, and the way in which the stretch goes on from there. */
export interface Foothold {
  profile: Model;
  tangent: Vector;
}

export interface Property {
  /** The place itself if it has the property, or else a corrected one near it, or nothing. */
  holds(place: Foothold): Promise<Foothold | undefined>;
  /** A cheap sign of a gap. Above 1, it is checked with `holds`. */
  doubtAt(profile: Model): Promise<number>;
  /** Where to look for a gap within a stride. */
  looksBetween(from: Model, to: Model): Model[];
  /** The distance by which noise may misplace the stretch. */
  blur?: number;
}

/** The part of a stretch that lies in one direction from where it was found. */
export interface Arm {
  path: Model[];
  /** It errs outwards. */
  span: Bounds;
  /** `open`: it goes on to a bound, or as far as is searched. `lost`: it was given up before any end. */
  end: 'edge' | 'open' | 'loop' | 'lost';
}

/** In scales. */
export const FIRST_STRIDE = 0.05;
export const [NEAR, FAR] = [4, 1024];
/** Of each stride over the last, while the stretch is straight. */
const [GROWTH, FAR_GROWTH] = [2.5, 16];
const MOST_STRIDES = 80;
const BISECTIONS = 6;
/** As a share of a stride. */
const NUDGE = 1e-4;
/** As shares of a stride: a correction that may have leapt to another stretch, and one that shows a bend. */
const [LEAP, BEND] = [0.5, 0.1];
/** In scales. */
const FINEST_GAP = 0.03;

/** At most `most` evenly spaced looks within a stride. */
export function evenLooks(space: ProfileSpace, from: Model, to: Model, most: number): Model[] {
  const length = distanceIn(space.scaleAt(from), to, from);
  const shares = evenlySpaced(0, 1, Math.ceil(Math.min(most + 1, length / FINEST_GAP)));
  return shares.slice(1, -1).map((share) => partWay(from, to, share));
}

/** The two arms along a direction from a profile that has the property, or one if it comes back there. */
export async function armsOf(space: ProfileSpace, profile: Model, tangent: Vector, property: Property): Promise<Arm[]> {
  const first = await follow(space, { profile, tangent }, property);
  if (first.end === 'loop') return [first];
  return [first, await follow(space, { profile, tangent: scale(tangent, -1) }, property)];
}

export const farEndOf = ({ path }: Arm): Model => path[path.length - 1];

/** The least box that holds the boxes. */
export const joinSpans = (spans: readonly Bounds[]): Bounds => boxOf(spans.flatMap(transpose));

/** Whether two boxes come within `reach` of each other along every axis. */
export const doSpansTouch = (one: Bounds, other: Bounds, reach: Vector): boolean =>
  one.every(([low, high], axis) => low - reach[axis] <= other[axis][1] && high + reach[axis] >= other[axis][0]);

export function distanceToPath(profile: Model, path: readonly Model[]): number {
  const toLeg = (from: Model, at: number) => {
    const leg = addScaled(path[at + 1] ?? from, from, -1);
    const share = clamp(dot(addScaled(profile, from, -1), leg) / dot(leg, leg) || 0, 0, 1);
    return distance(profile, addScaled(from, leg, share));
  };
  return Math.min(...path.map(toLeg));
}

async function follow(space: ProfileSpace, start: Foothold, property: Property): Promise<Arm> {
  const { blur = 0 } = property;
  const unit = norm(start.tangent) / norm(inUnits(start.tangent, space.scaleAt(start.profile)));
  const path = [start.profile];
  /** Where the stretch may reach, beside the path. */
  const fringe: Model[] = [];
  let here = start;
  const ahead = (length: number) => space.allowed(addScaled(here.profile, here.tangent, length / norm(here.tangent)));
  const arm = (end: Arm['end']): Arm => {
    const corners = transpose(boxOf([...path, ...fringe]).map(([low, high]) => [low - blur, high + blur]));
    return { path, span: boxOf(corners.map((corner) => project(corner, space.bounds))), end };
  };

  /** Moves on, if the stretch does. Gives the size of the correction. */
  const advance = async (target: Model) => {
    const next = await property.holds({ ...here, profile: target });
    if (!next) return undefined;
    const correction = addScaled(next.profile, target, -1);
    const move = addScaled(target, here.profile, -1);
    const isPulledBack = dot(correction, move) < -LEAP * dot(move, move);
    if (isPulledBack || norm(correction) > LEAP * norm(move) + blur) return undefined;
    // An arc bulges from its chord by a quarter of what it falls away from its tangent. Half errs outwards.
    fringe.push(space.allowed(addScaled(partWay(here.profile, next.profile, 0.5), correction, -1 / 2)));
    path.push(next.profile);
    here = next;
    return norm(correction);
  };
  const gapBefore = async (target: Model) => {
    const looks = property.looksBetween(here.profile, target);
    const doubts = await Promise.all(looks.map((look) => property.doubtAt(look)));
    const worst = indexOfLargest(doubts);
    const isGap = doubts[worst] > 1 && !(await property.holds({ ...here, profile: looks[worst] }));
    return isGap ? looks[worst] : undefined;
  };

  let stride = Math.max(FIRST_STRIDE * unit, 2 * blur);
  for (let count = 0; count < MOST_STRIDES; count++) {
    const from = here.profile;
    const room = FAR * unit - distance(from, start.profile);
    const isAtBound = distance(from, ahead(NUDGE * stride)) < 0.95 * NUDGE * stride;
    if (isAtBound || room <= NUDGE * stride) return arm('open');
    const target = ahead(Math.min(stride, room));
    const gap = await gapBefore(target);
    const correction = gap ? undefined : await advance(target);
    if (correction === undefined) {
      let left = distance(from, gap ?? target);
      for (let step = 0; step < BISECTIONS && left > blur; step++) {
        left /= 2;
        await advance(ahead(left));
      }
      // A stride also fails where it overshoots a bend, and then shorter ones get past.
      const outside = ahead(left);
      if ((await advance(outside)) === undefined) {
        fringe.push(outside);
        const isCutOff = outside.some((value, axis) => value !== from[axis] && space.bounds[axis].includes(value));
        return arm(isCutOff ? 'open' : 'edge');
      }
      stride = Math.max(stride / 4, 2 * blur);
    } else if (correction <= BEND * stride + blur) stride *= stride < NEAR * unit ? GROWTH : FAR_GROWTH;
    const [earlier, latest] = [path.slice(0, path.lastIndexOf(from)), path.slice(path.lastIndexOf(from))];
    const hasLeft = earlier.some((one) => distance(one, start.profile) > 2 * distance(from, start.profile) + 4 * blur);
    const isBack = distanceToPath(start.profile, latest) < distance(from, here.profile) / 4 + blur;
    if (hasLeft && isBack && dot(here.tangent, start.tangent) > 0) return arm('loop');
  }
  return arm('lost');
}
