// Profile-likelihood intervals over all the regions that fit. Unlike a standard error, they span separate solutions, and
// may include the edge of a range. On a ridge they are the whole range.

import type { Random } from '../../../kernel/random/random.ts';
import { centred, transpose } from '../../../math/statistics.ts';
import { dot, norm, type Vector } from '../../../math/vectors.ts';
import { lowest, sample } from './search/walkers.ts';
import { type Region, snap } from './waves.ts';

type Extent = [low: number, high: number];

/** One coordinate of the unit box. */
export interface Profile {
  /** The 95% interval. */
  readonly extent: Extent;
  /** Whether the data, rather than the box, confine it to one place. */
  readonly isBounded: boolean;
  /** Whether it lies along a ridge: it is free to move, but only if other coordinates move with it. */
  readonly isOnRidge: boolean;
}

/** The 95% point of χ² with one degree of freedom. */
const CRITICAL = 3.84;
export const WIDE = 4 * CRITICAL;
/** Twice the standard errors give twice the interval where the data bound it, and the same one where they do not. */
const LEAST_GROWTH = 1.3;
/** An interval that covers this share of its range says too little. */
const MOST_WIDTH = 0.5;
/** A coordinate whose correlation with an unbounded one is above this owes its interval to the other's range. */
const TIED = 0.9;

const hull = (shares: Vector): Extent => [Math.min(...shares), Math.max(...shares)];
const width = ([low, high]: Extent) => high - low;

/** The points at which a coordinate is least and greatest, within a level of the deviance. */
const extremesIn = (region: Region, axis: number, level: number, random: Random): Vector[] =>
  [1, -1].map((sign) => {
    const cost = (point: Vector) => {
      const excess = region.excess(point);
      return excess > level ? 1 + excess : sign * point[axis];
    };
    return lowest(cost, [region.best, ...region.cloud], random).point;
  });

/** `extents` are at the two levels. `grain` is the width of one whole number, or 0. */
const isConfined = ([extent, wide]: readonly Extent[], grain: number) =>
  width(extent) < 1.01 * grain || (width(extent) < MOST_WIDTH && width(wide) + grain > LEAST_GROWTH * width(extent));

function profilesIn(region: Region, grains: Vector, random: Random) {
  const draws = drawsFrom([region], random);
  // How often each coordinate leaves the region if it alone takes another draw's value.
  const blocks = grains.map((_, axis) => {
    const moved = draws.map((draw, at) => draw.with(axis, draws[(at + 1) % draws.length][axis]));
    return moved.filter((point) => region.excess(point) > WIDE).length;
  });
  // A coordinate is blocked if it can seldom move alone. That takes two, so the runner-up counts with the first.
  const [most, next] = blocks.toSorted((a, b) => b - a);
  const areBlocked = blocks.map(
    (count) => count > draws.length / 5 || (most > draws.length / 5 && count === next && count > 0),
  );
  const extremes = grains.map((_, axis) => [CRITICAL, WIDE].map((level) => extremesIn(region, axis, level, random)));
  // Where the runs give out before the likelihood does, a ridge may go on in any direction.
  const areOpen = extremes.map(([ends]) =>
    ends.some((end) => region.isAtLimit(end) && region.excess(end) < CRITICAL / 2),
  );
  const extents = extremes.map((levels, axis) => {
    const isOpen = region.isLost || areOpen[axis] || (areBlocked[axis] && areOpen.includes(true));
    return levels.map((ends) => hull(isOpen ? [0, 1] : ends.map((end) => end[axis])));
  });
  const areFree = extents.map((own, axis) => !isConfined(own, grains[axis]));
  const columns = transpose(draws).map(centred);
  const areTied = (a: Vector, b: Vector) => Math.abs(dot(a, b)) > TIED * norm(a) * norm(b);
  // A ridge takes two: a coordinate that alone is free and blocked drags the other blocked ones along.
  const isDragging = areFree.filter((isFree, axis) => isFree && areBlocked[axis]).length === 1;
  return extents.map((own, axis) => {
    const isTied = columns.some((other, at) => areFree[at] && areTied(other, columns[axis]));
    const isFree = areFree[axis] || isTied || (isDragging && areBlocked[axis]);
    return { extents: own, isFree, isOnRidge: isFree && areBlocked[axis] };
  });
}

export function profiles(regions: readonly Region[], doubtful: readonly Vector[], grains: Vector, random: Random) {
  return transpose(regions.map((region) => profilesIn(region, grains, random))).map((parts, axis): Profile => {
    const extents = [0, 1].map((level) =>
      hull([...parts.flatMap((part) => part.extents[level]), ...doubtful.map((point) => point[axis])]),
    );
    const isOnRidge = parts.some((part) => part.isOnRidge);
    return {
      // A ridge may bend away from the runs, and the surface then closes it where the data do not.
      extent: isOnRidge ? [0, 1] : hull(extents[0].map((share) => snap(share, grains[axis]))),
      isBounded: isConfined(extents, grains[axis]) && !parts.some(({ isFree }) => isFree),
      isOnRidge,
    };
  });
}

/** From the likelihood under a flat prior. Regions take turns, so that any few draws cover them all. */
export function drawsFrom(regions: readonly Region[], random: Random): Vector[] {
  const samples = regions.map((region) => sample(region.excess, region.cloud, 1, random));
  return samples[0].map((_, at) => samples[at % samples.length][at].point);
}
