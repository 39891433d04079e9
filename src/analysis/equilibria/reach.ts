import type { Model } from '../../learning/model.ts';
import { type Bounds, boxOf } from '../../math/bounds.ts';
import { addScaled, distance, norm, partWay, type Vector } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';

/** How far a walk goes, in lengths of its direction. Early steps are short, so as not to skip a gap. */
const STRIDES = [0.05, 0.15, 0.35, 0.7, 1.5, 4, 32, 1024];
const BISECTIONS = 5;

/** Gives the profile, or a corrected one near it, if it has the property; otherwise nothing. */
export type Holds = (profile: Model) => Promise<Model | undefined>;

/** The box that spans all profiles with a property, along these directions from one that has it. It errs outwards. */
export async function spanOf(
  probe: DistributionProbe,
  from: Model,
  directions: readonly Vector[],
  holds: Holds,
): Promise<Bounds> {
  const walk = async (direction: Vector, sign: number): Promise<Model[]> => {
    const passed = [from];
    for (const [at, stride] of STRIDES.entries()) {
      let inside = passed[at];
      let outside = probe.allowed(addScaled(inside, direction, sign * (stride - (STRIDES[at - 1] ?? 0))));
      if (distance(inside, outside) <= 1e-9 * norm(direction)) break;
      const further = await holds(outside);
      if (further) {
        passed.push(further);
        continue;
      }
      for (let step = 0; step < BISECTIONS; step++) {
        const middle = partWay(inside, outside, 0.5);
        const held = await holds(middle);
        if (held) inside = held;
        else outside = middle;
      }
      return [...passed, outside];
    }
    return passed;
  };
  const walks = await Promise.all(directions.flatMap((direction) => [walk(direction, -1), walk(direction, 1)]));
  return boxOf([from, ...walks.flat()]);
}
