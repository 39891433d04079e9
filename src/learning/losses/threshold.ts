import { clamp } from '../../math/bounds.ts';
import type { Model } from '../model.ts';
import type { Example } from './linear.ts';
import type { Fit, Loss } from './loss.ts';

/** The 0-1 loss of accepting whoever's one feature is at least `model[0]`. Its fit is exact: it tries every cut. */
export const thresholdLoss = (): Loss<Example> =>
  Object.assign(
    ([threshold]: Model, sample: Example) => Number(Number(scoreOf(sample) >= threshold) !== sample.label),
    {
      checksSamples: true,
      isClassifier: true,
      isStepwise: true,
      fit: bestCut,
    },
  );

function scoreOf({ features, label }: Example): number {
  if (features?.length === 1 && Number.isFinite(features[0]) && (label === 0 || label === 1)) return features[0];
  throw new RangeError(
    `thresholdLoss needs samples such as { features: [0.7], label: 1 }, with one finite feature and a label of 0 or 1, but got the features [${features}] and the label ${label}.`,
  );
}

function bestCut(dimension: number): Fit<Example> {
  if (dimension !== 1) throw new RangeError(`thresholdLoss needs a model with one parameter, but it has ${dimension}.`);
  const scores: number[][] = [[], []];
  return {
    add(sample) {
      const score = scoreOf(sample);
      scores[sample.label].push(score);
    },
    solve([previous], [[low, high]] = [[-Infinity, Infinity]]) {
      const [negatives, positives] = scores.map((own) => Float64Array.from(own).sort());
      let best = { errors: Infinity, threshold: previous };
      let [negative, positive] = [0, 0];
      // Every threshold above `below`, up to and including `above`, makes the same decisions.
      for (let below = -Infinity; below < high; ) {
        const above = Math.min(negatives[negative] ?? Infinity, positives[positive] ?? Infinity);
        const errors = positive + negatives.length - negative;
        if (above >= low && errors <= best.errors) {
          const threshold = clamp(cutBetween(below, above, clamp(previous, low, high)), low, high);
          // Of equally good cuts, the nearest to the previous one.
          const isNearer = Math.abs(threshold - previous) < Math.abs(best.threshold - previous);
          if (errors < best.errors || isNearer) best = { errors, threshold };
        }
        while (negatives[negative] === above) negative++;
        while (positives[positive] === above) positive++;
        below = above;
      }
      return [best.threshold];
    },
  };
}

function cutBetween(below: number, above: number, previous: number): number {
  if (previous > below && previous <= above) return previous;
  if (below === -Infinity) return above;
  if (above === Infinity) return below + Math.max(1, Math.abs(below)) * 1e-6;
  const middle = below / 2 + above / 2;
  return middle > below ? middle : above;
}
