// An orbit that is still growing may be on a long way to rest. Leaps ahead of it show whether it ever turns back.

import type { Model } from '../../../learning/model.ts';
import { addScaled, distance, norm, partWay } from '../../../math/vectors.ts';
import { type DriftField, isUsable, ROUNDING } from '../drift.ts';
import { Linearization } from '../linearization.ts';
import { STEP } from '../locate.ts';
import { LEAST_RESTORING } from '../stretch.ts';

/** Each leap multiplies the distance from the first model, up to so many times the size of the first refit. */
const [LEAP, FURTHEST] = [8, 1e9];
/** After each leap. The first half lets the directions that attract fall back. */
const STEPS = 6;
/** Larger models can make runs dearer. The leaps end once that is by this factor. */
const DEARER = 100;

/** Where retraining from the first model, now at `last`, stops moving away. Nothing, if it never does. */
export async function turningPoint(field: DriftField, last: Model): Promise<Model | undefined> {
  const { probe } = field;
  const { start } = probe;
  const size = norm(probe.scaleAt((await field.glance(start)).next));
  const workAt = async (profile: Model) => (await probe.glance(profile))?.[0].work ?? 0;
  // A burn-in leaves a slight pull towards the first model.
  const leastFactor = 1 - (probe.window.wait > 0 ? LEAST_RESTORING : ROUNDING);
  let here = last;
  while (isUsable(here) && distance(here, start) < FURTHEST * size) {
    const path = [probe.allowed(partWay(start, here, LEAP))];
    for (let step = 0; step < STEPS && isUsable(path[step]); step++) path.push((await field.glance(path[step])).next);
    if (!path.every(isUsable) || (await workAt(path[0])) > DEARER * (await workAt(start))) return undefined;
    const [earlier, later] = [path.slice(1, -STEPS / 2), path.slice(-STEPS / 2)].map((part) =>
      Math.max(...part.map((profile) => distance(profile, start))),
    );
    if (later < Math.max((LEAP / 2) * distance(here, start), leastFactor * earlier)) return path[STEPS];
    here = path[STEPS];
  }
  // Under a shear, departures of any size grow for a long time before they shrink.
  return start.length > 1 && isUsable(here) && (await contractionAt(field, here)) < leastFactor ? last : undefined;
}

async function contractionAt(field: DriftField, profile: Model): Promise<number> {
  const { probe } = field;
  const sides = (move: Model) =>
    Promise.all([field.glance(probe.allowed(addScaled(profile, move, 1))), field.glance(profile)]);
  const local = await new Linearization(sides, probe.scaleAt(profile), STEP).explore();
  return local.isMeasurable ? local.contraction : Infinity;
}
