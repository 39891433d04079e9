// On a sharp ridge a wave may be too wide for its surface. The surface's error then counts as noise, so the next wave is
// wider still, and the last says nothing about the data. Such a start is tried again with small waves. If the search
// still has not closed in, that is reported as its own failure, and not as the scenario's.

import type { Vector } from '../../../math/vectors.ts';
import { errorsIn } from './measurement.ts';
import type { Start } from './search/starts.ts';
import { type Context, closeIn, type Fault, levelOf, type Region } from './waves.ts';

export const UNDECIDED: Fault = { kind: 'undecided' };
/** Misfits within this factor of each other are comparable. */
export const RIVAL = 3;
/** Chance cannot make one misfit so many times another. */
const ASTRAY = 30;
/** A misfit for each cell that is never astray, even from exact data. That of a poor setting is about 1. */
const NEAR_ENOUGH = 0.01;

/** Undefined if too many runs diverge, or if the region turns out to be known. */
export async function regionAt(context: Context, start: Start, isKnown: (point: Vector) => boolean) {
  const region = await checkedRegionAt(context, start, isKnown);
  // A run that gives the very data proves that they fit. It is the waves that failed, as they do on data that are far
  // from normal, such as a wait that never ended. So they bound nothing.
  const isDisproved = region?.fault && start.value <= context.search.leastMisfit;
  return isDisproved ? { ...region, best: start.point, fault: undefined, isLost: true, isPartial: true } : region;
}

async function checkedRegionAt(context: Context, start: Start, isKnown: (point: Vector) => boolean) {
  const { data, search, grains } = context;
  let isOld = false;
  async function approach(mostMisfit?: number) {
    const options = { mostMisfit, isKnown: (point: Vector) => (isOld = isKnown(point)) };
    const region = await closeIn(context, start, { ...options, mayWithhold: true });
    const mayBeError = region?.isRejected && region.roughness.includes('withheld');
    return mayBeError ? closeIn(context, start, { ...options, mayWithhold: false }) : region;
  }
  const most = (misfit: number) => Math.max(ASTRAY * misfit, NEAR_ENOUGH * data.history.length);
  const isAstray = (region: Region | undefined, usual: number) =>
    !region ||
    levelOf(region.misfits, grains) > most(usual) ||
    region.misfits.better > Math.max(RIVAL * usual, region.fault ? 0 : most(0));

  // Each check is made first on runs that are at hand, and confirmed on new ones.
  let [region, usual] = [await approach(), start.value];
  if (!isOld && isAstray(region, usual)) usual = await search.usualMisfit(start);
  if (!isOld && isAstray(region, usual)) region = (await approach(most(usual) / RIVAL)) ?? region;
  if (isOld || !region) return undefined;
  if (isAstray(region, usual) || (region.fault && search.isFlat(start))) return { ...region, fault: UNDECIDED };
  if (region.fault || errorsIn(region.roughness).some((error) => error?.weights)) return region;
  // A test of lack of fit: runs from plateaus on both sides of the data would pass for noise about them.
  const isBeyondNoise = start.value > most(region.noise ?? 0) && start.value > most(await search.noiseIn(region.cloud));
  return isBeyondNoise ? { ...region, fault: UNDECIDED } : region;
}
