import { checkOptions, InputError } from '../../kernel/errors.ts';
import { solveSemidefinite } from '../../math/semidefinite.ts';
import { dot, type Vector, zeros } from '../../math/vectors.ts';
import { type Model, score } from '../model.ts';

/** A sample for a linear model. */
export interface Example {
  readonly features: Vector;
  readonly label: number;
}

export interface Ridge {
  /** Adds ridge / 2 × |weights|² to the loss. */
  ridge?: number;
  /** Count the intercept among the weights. */
  penalizeIntercept?: boolean;
}

/** Numbers that differ by a smaller share are the same but for rounding. */
export const ROUNDING = 4 * Number.EPSILON;
/** The products of a feature that varies by a smaller share of itself may hide its variation. */
const STEADY = 1e-4;
/** A column needs this share of its mean square to itself, for its weight to have about four digits. */
const LEAST_OWN = 1e-11;

export const tooSteady = (feature: number) =>
  new InputError(
    `A feature near ${feature} varies too little beside its size for its weight to be fitted. ` +
      'Subtract a typical value from it, such as the first timestamp.',
  );

const ridgeAt = (index: number, featureCount: number, { ridge = 0, penalizeIntercept }: Ridge): number =>
  index < featureCount || penalizeIntercept ? ridge : 0;

/** The value and gradient of a loss that depends on the model only through its score, plus the ridge. */
export function linearLoss(
  lossAt: (score: number, label: number) => number,
  slopeAt: (score: number, label: number) => number,
  options: Ridge,
) {
  checkOptions('a linear loss', options, ['ridge', 'penalizeIntercept']);
  if (!((options.ridge ?? 0) >= 0)) throw new RangeError(`ridge must be zero or more, but is ${options.ridge}.`);
  const value = (model: Model, { features, label }: Example): number => {
    checkExample(model, features, label);
    let total = lossAt(score(model, features), label);
    if (!options.ridge) return total;
    for (let index = 0; index < model.length; index++) {
      total += (ridgeAt(index, features.length, options) / 2) * model[index] ** 2;
    }
    return total;
  };
  const gradient = (model: Model, { features, label }: Example): number[] => {
    checkExample(model, features, label);
    const slope = slopeAt(score(model, features), label);
    const slopes = model.slice();
    for (let index = 0; index < slopes.length; index++) {
      const feature = index < features.length ? features[index] : 1;
      slopes[index] = slope * feature + ridgeAt(index, features.length, options) * model[index];
    }
    return slopes;
  };
  return Object.assign(value, { gradient, checksSamples: true });
}

/**
 * Writes examples as rows of a design matrix. With an unpenalized intercept, the first example's features are
 * subtracted from all: that changes only the intercept, and avoids cancellation when they share a large offset.
 */
export class Design {
  /** -1 until the first example. */
  private featureCount = -1;
  /** Undefined unless rows have been centred. */
  private origin: Vector | undefined = undefined;
  /** If rows are not centred: the features that have stayed close to their first value. */
  private steady: { index: number; first: number; varies: boolean }[] | undefined = undefined;

  constructor(
    private readonly dimension: number,
    private readonly options: Ridge,
  ) {}

  get ridges(): Vector {
    return zeros(this.dimension).map((_, index) => ridgeAt(index, this.featureCount, this.options));
  }

  /** The mean products of the rows' entries, without any further column, plus the ridge. */
  curvature(means: readonly Vector[]): Vector[] {
    const curvature = this.ridges.map((ridge, index) =>
      means[index].slice(0, this.dimension).with(index, means[index][index] + ridge),
    );
    const lost = this.steady?.find(({ index, varies }) => varies && ownShare(curvature, index) < LEAST_OWN);
    if (lost) throw tooSteady(lost.first);
    return curvature;
  }

  /** Writes the features and, `dimension` places on, the label. `into` must already hold the intercept's 1. */
  write({ features, label }: Example, into: Float64Array, offset: number): void {
    this.writeFeatures(features, into, offset);
    if (!Number.isFinite(label)) throw badLabel(label);
    into[offset + this.dimension] = label;
  }

  /** Must see every written row once, before it is used. */
  centre(rows: Float64Array, stride: number, end = rows.length): void {
    const last = this.dimension - 1;
    if (end === 0) return;
    if (this.featureCount !== last || ridgeAt(last, last, this.options) > 0) {
      this.watchSteady(rows, stride, end);
      return;
    }
    this.origin ??= Array.from(rows.subarray(0, last));
    const origin = Float64Array.from(this.origin);
    for (let row = 0; row < end; row += stride) {
      for (let index = 0; index < last; index++) rows[row + index] -= origin[index];
    }
  }

  /** The model that scores rows as `model` scores examples. */
  toRows(model: Model): Model {
    return this.shiftIntercept(model, 1);
  }

  fromRows(model: Model): Model {
    return this.shiftIntercept(model, -1);
  }

  private watchSteady(rows: Float64Array, stride: number, end: number): void {
    this.steady ??= zeros(this.featureCount).map((_, index) => ({ index, first: rows[index], varies: false }));
    this.steady = this.steady.filter((feature) => {
      for (let at = feature.index; at < end; at += stride) {
        const share = Math.abs(rows[at] / feature.first - 1);
        if (!(share < STEADY)) return false;
        feature.varies ||= share > ROUNDING;
      }
      return true;
    });
  }

  private writeFeatures(features: Vector, into: Float64Array, offset: number): void {
    const count = features?.length;
    if (count !== this.featureCount) this.setFeatureCount(count);
    let total = 0;
    for (let at = 0; at < count; at++) {
      into[offset + at] = features[at];
      total += features[at];
      if (into[offset + at] === 0 && features[at] === null) throw badFeatures(features);
    }
    if (!Number.isFinite(total)) throw badFeatures(features);
  }

  private setFeatureCount(count: number): void {
    if (this.featureCount >= 0)
      throw new RangeError(`This sample has ${count} features, but earlier ones had ${this.featureCount}.`);
    checkLength(this.dimension, count);
    this.featureCount = count;
  }

  private shiftIntercept(model: Model, sign: number): Model {
    const last = this.dimension - 1;
    return this.origin ? model.with(last, model[last] + sign * dot(this.origin, model)) : model;
  }
}

/** The share of a column's mean square that the other columns do not explain. */
function ownShare(products: readonly Vector[], index: number): number {
  const rows = products.map((row) => row.toSpliced(index, 1));
  const explained = rows.length > 1 ? dot(rows[index], solveSemidefinite(rows.toSpliced(index, 1), rows[index])) : 0;
  return 1 - explained / products[index][index];
}

const badLabel = (label: unknown) =>
  new RangeError(
    `A sample's label must be a finite number, but is ${typeof label === 'string' ? `the text "${label}"` : label}.`,
  );

const badFeatures = (features: Vector) =>
  new RangeError(
    `A sample's features must be finite numbers, but are [${Array.from(features, (one: unknown) => (typeof one === 'string' ? `"${one}"` : String(one)))}]. ` +
      'Leave that sample out, or fill the values in.',
  );

/** Arithmetic would take null and empty text for 0. */
function checkExample(model: Model, features: Vector, label: number): void {
  checkLength(model.length, features?.length);
  for (let at = 0; at < features.length; at++) if (!isNumber(features[at])) throw badFeatures(features);
  if (!isNumber(label)) throw badLabel(label);
}

const isNumber = (value: unknown) => typeof value === 'number' && !Number.isNaN(value);

function checkLength(dimension: number, count: number | undefined): void {
  if (count === dimension || count === dimension - 1) return;
  throw new RangeError(
    `A linear model with ${dimension} parameters needs samples { features, label } with ${dimension} features, ` +
      `or ${dimension - 1} and an intercept, but got ${count}.`,
  );
}
