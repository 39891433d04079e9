import { mapValues } from '../../kernel/copy.ts';
import type { Random } from '../../kernel/random/random.ts';
import { spaceFilling } from '../../math/search.ts';
import type { Vector } from '../../math/vectors.ts';
import type { Given } from '../claim.ts';
import type { Draw } from './cases.ts';
import { keyOf } from './cases.ts';
import type { Axis } from './steered-random.ts';
import { SteeredRandom } from './steered-random.ts';

/** A long list is steered only this far, and is random from there on. */
const MOST_AXES_EACH = 12;
/** An arbitrary may draw more or less often, as a list does, so it is tried this many times. */
const SOUNDINGS = 32;

const combinationsOf = (choices: readonly Vector[]): Vector[] =>
  choices.reduce<Vector[]>((partial, own) => partial.flatMap((point) => own.map((share) => [...point, share])), [[]]);

const countOf = (choices: readonly Vector[]) => choices.reduce((product, { length }) => product * length, 1);

/** Every case that a claim's `given` can draw, as the points of a unit box. */
export class CaseSpace {
  readonly axes: readonly Axis[];
  private readonly blocks: Record<string, { from: number; to: number }> = {};

  constructor(
    private readonly given: Given,
    private readonly random: Random,
    /** If there are no more cases than this, each is a corner. */
    mostCorners: number,
  ) {
    const axes: Axis[] = [];
    for (const [name, arbitrary] of Object.entries(given)) {
      const soundings = spaceFilling(SOUNDINGS, MOST_AXES_EACH, random).map((shares) => {
        const steered = new SteeredRandom(shares);
        arbitrary.generate(steered, undefined);
        return steered.axes;
      });
      const longest = soundings.reduce((a, b) => (b.length > a.length ? b : a));
      // Where one draw decides what the next is, as in fc.oneof, an axis is a choice only if it always is the same one.
      const isAlways = (axis: Axis, at: number) =>
        longest.length <= MOST_AXES_EACH && soundings.every((own) => !own[at] || keyOf(own[at]) === keyOf(axis));
      const own = longest
        .slice(0, MOST_AXES_EACH)
        .map((axis, at) => (isAlways(axis, at) ? axis : { landmarks: axis.landmarks, isChoice: false }));
      this.blocks[name] = { from: axes.length, to: axes.push(...own) };
    }
    const values = axes.map((axis) => (axis.isChoice ? axis.landmarks : (axis.values ?? [])));
    const areFew = countOf(values) > 0 && countOf(values) <= mostCorners;
    this.axes = areFew ? values.map((landmarks) => ({ landmarks, isChoice: true })) : axes;
  }

  /** How many combinations of landmarks there are. */
  get cornerCount(): number {
    return countOf(this.axes.map(({ landmarks }) => landmarks));
  }

  /** The corners are all the cases that there are. */
  get isFinite(): boolean {
    return this.axes.every(({ isChoice }) => isChoice);
  }

  drawAt(point: Vector): Draw {
    return mapValues(this.given, (arbitrary, name) => {
      const { from, to } = this.blocks[name];
      return arbitrary.generate(new SteeredRandom(point.slice(from, to)), undefined);
    });
  }

  /** Every combination of landmarks. If those are more than `most`: those of the ends if they fit, then random ones. */
  corners(most: number): Vector[] {
    const landmarks = this.axes.map((axis) => axis.landmarks);
    if (countOf(landmarks) <= most) return combinationsOf(landmarks);
    const ends = this.axes.map((axis) => (axis.isChoice ? axis.landmarks : axis.landmarks.slice(0, 2)));
    const chosen = new Map((countOf(ends) <= most ? combinationsOf(ends) : []).map((point) => [String(point), point]));
    while (chosen.size < most) {
      const point = landmarks.map((own) => this.random.pick(own));
      chosen.set(String(point), point);
    }
    return [...chosen.values()];
  }

  /** Each landmark of each range once, with the other values anywhere. */
  faces(): Vector[] {
    return this.axes.flatMap(({ landmarks, isChoice }, axis) =>
      isChoice
        ? []
        : landmarks.map((share) => this.axes.map((_, other) => (other === axis ? share : this.random.uniform()))),
    );
  }
}
