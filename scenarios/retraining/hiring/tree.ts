import { type Example, fitOf, InputError, sum, thresholdLoss, type Vector } from 'performative';

/** A leaf hires or not. A branch sends to `above` whoever has at least `mark` in one test. */
export type Tree = { hire: boolean } | { test: number; mark: number; below: Tree; above: Tree };

const cutLoss = thresholdLoss();

function hires(tree: Tree, scores: Vector): boolean {
  if ('hire' in tree) return tree.hire;
  return hires(scores[tree.test] >= tree.mark ? tree.above : tree.below, scores);
}

export const treeLoss = (tree: Tree, { features, label }: Example) => Number(Number(hires(tree, features)) !== label);

function bestMark(samples: readonly Example[], test: number) {
  const scores = samples.map(({ features, label }) => ({ features: [features[test]], label }));
  const fit = fitOf(cutLoss, 1);
  for (const score of scores) fit.add(score);
  const model = fit.solve([0]);
  return { test, mark: model[0], errors: sum(scores.map((score) => cutLoss(model, score))) };
}

/** Splits greedily, at the pass mark that makes the fewest errors, for as long as that beats the majority. */
export function grow(samples: readonly Example[], depth: number): Tree {
  const able = sum(samples.map(({ label }) => label));
  const leaf = { hire: 2 * able > samples.length };
  if (depth === 0) return leaf;
  const { test, mark, errors } = samples[0].features
    .map((_, test) => bestMark(samples, test))
    .reduce((best, other) => (other.errors < best.errors ? other : best));
  if (errors >= Math.min(able, samples.length - able)) return leaf;
  const below = samples.filter(({ features }) => features[test] < mark);
  const above = samples.filter(({ features }) => features[test] >= mark);
  return { test, mark, below: grow(below, depth - 1), above: grow(above, depth - 1) };
}

/** For each leaf that hires, the least scores from `scores` up that reach it, if every mark were higher by `error`. */
export function waysIn(tree: Tree, scores: Vector, error: number): Vector[] {
  if ('hire' in tree) return tree.hire ? [scores] : [];
  const { test, below, above } = tree;
  const mark = tree.mark + error;
  if (scores[test] >= mark) return waysIn(above, scores, error);
  const staying = waysIn(below, scores, error).filter((way) => way[test] < mark);
  return [...staying, ...waysIn(above, scores.with(test, mark), error)];
}

/** Checks a tree that is deployed by hand. */
export function checkedTree(json: Tree, tests: number): Tree {
  const isTree = (node: Tree): boolean => {
    if (typeof node !== 'object' || node === null) return false;
    if ('hire' in node) return typeof node.hire === 'boolean';
    const isTest = Number.isInteger(node.test) && node.test >= 0 && node.test < tests;
    return isTest && Number.isFinite(node.mark) && isTree(node.below) && isTree(node.above);
  };
  if (isTree(json)) return json;
  throw new InputError(
    `Give a tree such as {"test":0,"mark":1,"below":{"hire":false},"above":{"hire":true}}, with tests from 0 to ${tests - 1}.`,
  );
}
