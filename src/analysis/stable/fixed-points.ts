// What the search for stable points finds, and when two findings are one.

import type { Model } from '../../learning/model.ts';
import { type Bounds, isWithin } from '../../math/bounds.ts';
import type { Estimate } from '../../math/statistics.ts';
import { mean, norm } from '../../math/vectors.ts';
import type { Located } from '../equilibria/points.ts';
import { distanceToPath } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import type { Contraction } from './contraction.ts';
import type { Drift } from './drift.ts';

/** A stable point, or with `span` a stretch of them. */
export interface Fixed extends Located, Contraction {
  /** The course of a stretch that is a curve. A surface or a solid is taken to fill its span. */
  paths?: Model[][];
  /** The stretch may reach beyond its span, or the point's interval may hold others. */
  isPartial?: boolean;
  /** On a stretch where the risk is level: the share of refits to one run's samples that leave it. */
  leaving?: number;
  /** On such a stretch: each parameter's lower and upper end. */
  ends?: [Estimate, Estimate][];
  /** The fixed-point index: −1 if departures grow, without changing side, in an odd number of directions. 0 if unknown. */
  index: number;
}

/** False if the ends cannot be told apart. Only an interval can then be given, as for a point. */
export const hasLength = ([lower, upper]: [Estimate, Estimate]): boolean => lower.high < upper.low;

export interface Roots {
  found: Fixed[];
  /** Models at which the refit leaps over the deployed model without meeting it. */
  jumps: number[];
  /** Every first glance, for other searches to start from. */
  seen: Drift[];
  region: Bounds;
  /** The search has reason to think that it missed some. */
  isPartial: boolean;
}

/** How far apart single seeds put the point. */
const scatterOf = (probe: DistributionProbe, { profile, deviations, slack = [] }: Located, axis: number) =>
  mean(deviations.map((own) => Math.abs(own[axis]))) + (slack[axis] ?? 0) + 1e-5 * probe.scaleAt(profile)[axis];

/** Whether `profile` is on the stretch, or closer to the point than single seeds put it, or than `margin`. */
export function isPartOf(
  probe: DistributionProbe,
  point: Located & Pick<Fixed, 'paths'>,
  profile: Model,
  margin: (axis: number) => number = () => 0,
): boolean {
  const box = point.profile.map((value, axis): [number, number] => {
    const [low, high] = point.span?.[axis] ?? [value, value];
    const reach = scatterOf(probe, point, axis) + margin(axis) + (high - low) / 50;
    return [low - reach, high + reach];
  });
  if (!point.paths || !isWithin(profile, box)) return isWithin(profile, box);
  const reach = norm(profile.map((_, axis) => scatterOf(probe, point, axis) + margin(axis)));
  const size = norm(box.map(([low, high]) => high - low));
  return point.paths.some((path) => distanceToPath(profile, path) <= reach + size / 50);
}

/** Merges what is one point, and drops points at the ends of a stretch. The rest come in order. */
export function distinct<Point extends Located & Pick<Fixed, 'paths' | 'isPartial'>>(
  probe: DistributionProbe,
  points: readonly Point[],
): Point[] {
  const kept: Point[] = [];
  const extent = ({ span = [] }: Point) => norm(span.map(([low, high]) => high - low));
  for (const point of points.toSorted((a, b) => extent(b) - extent(a))) {
    const at = kept.findIndex((other) =>
      isPartOf(probe, other, point.profile, (axis) => scatterOf(probe, point, axis)),
    );
    if (at < 0) kept.push(point);
    else if (point.isPartial && !point.span) kept[at] = { ...kept[at], isPartial: true };
  }
  const order = (a: Point, b: Point) => {
    const axis = a.profile.findIndex(
      (value, at) => Math.abs(value - b.profile[at]) > scatterOf(probe, a, at) + scatterOf(probe, b, at),
    );
    return axis < 0 ? 0 : a.profile[axis] - b.profile[axis];
  };
  return kept.sort(order);
}

/** On a line, noise breaks the still models around one point into pieces. Those that lie close are one, with a wider interval. */
export function joinBlurred(points: readonly Fixed[]): Fixed[] {
  const reachOf = ({ slack = [0] }: Fixed) => slack[0];
  const pieces = points.filter(({ span, index }) => !span && index === 0).sort((a, b) => reachOf(b) - reachOf(a));
  for (const [at, wide] of pieces.entries()) {
    const apart = ({ profile }: Fixed) => Math.abs(profile[0] - wide.profile[0]);
    const other = pieces.slice(at + 1).find((one) => apart(one) < 2 * reachOf(wide) + reachOf(one));
    if (!other) continue;
    const slack = [Math.max(reachOf(wide), apart(other) + reachOf(other))];
    const joined = { ...wide, slack, isPartial: wide.isPartial || other.isPartial };
    return joinBlurred([joined, ...points.filter((point) => point !== wide && point !== other)]);
  }
  return [...points];
}
