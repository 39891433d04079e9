import type { Random, Vector } from 'performative';

/** A model, represented by the examples that it misclassifies. */
export type Errors = readonly number[];

/** A finite world of examples, and a way to build models for it. */
export interface Task {
  /** How common each example really is. */
  weights: Vector;
  /** `pool` gives each example's share of the training data. */
  build(pool: Vector, random: Random): Errors;
}

/** Capped, since rounding can take the sum of all weights past 1. */
export const weightOf = (examples: Errors, weights: Vector) =>
  Math.min(
    1,
    examples.reduce((sum, at) => sum + weights[at], 0),
  );

export const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

const equalWeights = (count: number) => upTo(count).map(() => 1 / count);

/** Each model misclassifies random examples, up to the allowed error on the pool. */
export const randomBuilders = (examples: number, allowed: number): Task => ({
  weights: equalWeights(examples),
  build(pool, random) {
    let spent = 0;
    return random.shuffle(pool.keys()).filter((example) => {
      const passes = spent + pool[example] <= allowed;
      if (passes) spent += pool[example];
      return passes;
    });
  },
});

interface Point {
  example: number;
  position: number[];
  inside: boolean;
}

const CUTS = upTo(15).map((step) => (step + 1) / 16);

/** The errors of a decision tree that is grown greedily, by Gini impurity. */
function growTree(points: Point[], pool: Vector, depth: number): Errors {
  const tally = (counts: (point: Point) => boolean) => {
    const votes = { inside: 0, outside: 0 };
    for (const point of points) if (counts(point)) votes[point.inside ? 'inside' : 'outside'] += pool[point.example];
    return { ...votes, impurity: (votes.inside * votes.outside) / (votes.inside + votes.outside) || 0 };
  };
  const all = tally(() => true);
  if (depth === 0 || all.impurity === 0) {
    return points.filter(({ inside }) => inside !== all.inside > all.outside).map(({ example }) => example);
  }
  const splits = [0, 1].flatMap((axis) =>
    CUTS.map((cut) => {
      const sides = [(point: Point) => point.position[axis] < cut, (point: Point) => point.position[axis] >= cut];
      return { sides, impurity: tally(sides[0]).impurity + tally(sides[1]).impurity };
    }),
  );
  const { sides } = splits.reduce((best, split) => (split.impurity < best.impurity ? split : best));
  return sides.flatMap((side) => growTree(points.filter(side), pool, depth - 1));
}

/** Real weak learners: shallow trees, which must tell whether a point of the unit square is within a disc. */
export function treeBuilders(examples: number, depth: number, random: Random): Task {
  const points = upTo(examples).map((example) => {
    const [x, y] = [random.uniform(), random.uniform()];
    return { example, position: [x, y], inside: Math.hypot(x - 0.5, y - 0.5) < 0.4 };
  });
  return { weights: equalWeights(examples), build: (pool) => growTree(points, pool, depth) };
}
