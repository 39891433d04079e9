import { type Model, score } from '../model.ts';
import { dot, type Vector, zeros } from '../vectors.ts';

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

const ridgeAt = (index: number, featureCount: number, { ridge = 0, penalizeIntercept }: Ridge): number =>
  index < featureCount || penalizeIntercept ? ridge : 0;

/** The value and gradient of a loss that depends on the model only through its score, plus the ridge. */
export function linearLoss(
  lossAt: (score: number, label: number) => number,
  slopeAt: (score: number, label: number) => number,
  options: Ridge,
) {
  if (!((options.ridge ?? 0) >= 0)) throw new RangeError(`ridge must be zero or more, but is ${options.ridge}.`);
  const value = (model: Model, { features, label }: Example): number => {
    let total = lossAt(score(model, features), label);
    for (let index = 0; index < model.length; index++) {
      total += (ridgeAt(index, features.length, options) / 2) * model[index] ** 2;
    }
    return total;
  };
  const gradient = (model: Model, { features, label }: Example): number[] => {
    const slope = slopeAt(score(model, features), label);
    return model.map(
      (weight, index) => slope * (features[index] ?? 1) + ridgeAt(index, features.length, options) * weight,
    );
  };
  return Object.assign(value, { gradient });
}

/**
 * How a fit writes examples as rows. With a free intercept, features are measured from the first example's: that
 * changes only the intercept, and keeps the digits that a large common offset would cost.
 */
export class Design {
  readonly ridges: Vector;
  private readonly origin: Float64Array;
  private readonly isCentred: boolean;

  constructor(
    private readonly dimension: number,
    first: Example,
    options: Ridge,
  ) {
    const featureCount = first.features?.length;
    if (dimension !== featureCount && dimension !== featureCount + 1) {
      throw new RangeError(
        `A linear model with ${dimension} parameters needs samples { features, label } with ${dimension} features, ` +
          `or ${dimension - 1} and an intercept, but got ${featureCount}.`,
      );
    }
    this.ridges = zeros(dimension).map((_, index) => ridgeAt(index, featureCount, options));
    this.isCentred = dimension > featureCount && this.ridges[featureCount] === 0;
    this.origin = this.isCentred ? Float64Array.from(first.features) : new Float64Array(featureCount);
  }

  /** Writes `dimension` numbers and then the label. */
  write({ features, label }: Example, into: Float64Array, offset: number): void {
    const { origin, dimension } = this;
    if (features.length !== origin.length) {
      throw new RangeError(`This sample has ${features.length} features, but earlier ones had ${origin.length}.`);
    }
    let total = label;
    for (let index = 0; index < origin.length; index++) {
      total += features[index];
      into[offset + index] = features[index] - origin[index];
    }
    if (!Number.isFinite(total)) {
      throw new RangeError(`A sample must hold finite numbers, but has features [${features}] and label ${label}.`);
    }
    if (dimension > origin.length) into[offset + origin.length] = 1;
    into[offset + dimension] = label;
  }

  /** The model that scores rows as `model` scores examples. */
  toRows(model: Model): Model {
    return this.shiftIntercept(model, 1);
  }

  fromRows(model: Model): Model {
    return this.shiftIntercept(model, -1);
  }

  private shiftIntercept(model: Model, sign: number): Model {
    if (!this.isCentred) return model;
    const last = this.dimension - 1;
    return model.with(last, model[last] + sign * dot([...this.origin], model));
  }
}
