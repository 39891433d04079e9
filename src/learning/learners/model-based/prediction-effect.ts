import { checkOptions } from '../../../kernel/errors.ts';
import { Moments } from '../../../math/moments.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { dot, type Vector, zeros } from '../../../math/vectors.ts';
import type { Example } from '../../losses/linear.ts';

export type PredictionEffect =
  | {
      identified: true;
      /** The change in the outcome per unit of prediction shown. */
      effect: number;
      standardError: number;
      /** The direct effects of the features, then the intercept, which is 0 if none was fitted. */
      weights: Vector;
    }
  | { identified: false; reason: string };

/** Less of the predictions' variation than this is rounding error. */
const NEGLIGIBLE = 1e-9;

/** Regresses outcomes on features and the predictions shown (Mendler-Dünner, Ding and Wang 2022). Keeps no samples. */
export class PredictionRegression {
  private moments: Moments | undefined = undefined;
  /** The first row is subtracted from all, to avoid cancellation when they share a large offset. */
  private origin: Vector = [];

  constructor(private readonly options: { intercept?: boolean } = {}) {
    checkOptions('PredictionRegression', options, ['intercept']);
  }

  add({ features, label }: Example, prediction: number): void {
    const { intercept = true } = this.options;
    const count = features.length;
    if (!this.moments) {
      this.moments = new Moments(count + 3);
      this.origin = intercept ? [...features, 0, prediction, label] : zeros(count + 3);
    }
    const { moments, origin } = this;
    const { block, offset } = moments;
    let isValid = count + 3 === origin.length && Number.isFinite(prediction) && Number.isFinite(label);
    for (let index = 0; isValid && index < count; index++) {
      isValid = Number.isFinite(features[index]);
      block[offset + index] = features[index] - origin[index];
    }
    if (!isValid) {
      throw new RangeError(
        `Expected ${origin.length - 3} finite features, a prediction and a label, but got [${features}], ${prediction} and ${label}.`,
      );
    }
    block[offset + count] = Number(intercept);
    block[offset + count + 1] = prediction - origin[count + 1];
    block[offset + count + 2] = label - origin[count + 2];
    moments.commit();
  }

  estimate(): PredictionEffect {
    const { moments, origin } = this;
    const count = moments?.count ?? 0;
    if (!moments || count < origin.length) {
      return { identified: false, reason: `The effect cannot be identified from only ${count} samples.` };
    }
    const means = moments.means();
    const [shown, outcome] = [origin.length - 2, origin.length - 1];
    const withFeatures = (column: number) => means[column].slice(0, shown);
    const gram = means.slice(0, shown).map((row) => row.slice(0, shown));
    const [shownFit, outcomeFit] = [shown, outcome].map((column) => solveSemidefinite(gram, withFeatures(column)));

    // Frisch–Waugh–Lovell: only the part of a prediction that the features do not explain identifies its effect.
    const variation = means[shown][shown] - dot(shownFit, withFeatures(shown));
    if (!(variation > NEGLIGIBLE * means[shown][shown])) {
      const reason =
        'The effect cannot be identified: the predictions shown are a linear function of the features. ' +
        'Randomize or round them, use a richer model, or change the model over time.';
      return { identified: false, reason };
    }
    const effect = (means[shown][outcome] - dot(shownFit, withFeatures(outcome))) / variation;
    const noise = means[outcome][outcome] - dot(outcomeFit, withFeatures(outcome)) - effect ** 2 * variation;
    const centred = outcomeFit.map((weight, index) => weight - effect * shownFit[index]);
    const intercept = centred[shown - 1] + origin[outcome] - effect * origin[shown] - dot(centred, origin);
    return {
      identified: true,
      effect,
      standardError: Math.sqrt(Math.max(0, noise) / ((count - outcome) * variation)),
      weights: centred.with(shown - 1, intercept),
    };
  }
}
