import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { multiply } from '../../../math/matrices.ts';
import { addScaled, dot, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { UnsuitableLearner } from '../../learner.ts';
import type { Model } from '../../model.ts';
import type { Coding, Deployment } from '../../problem.ts';

/** Fits a location family by ridge regression: a sample is taken to be a base draw plus a matrix times the model. */
export class LocationFamily<Sample> {
  private readonly gram: Matrix;
  private readonly products: Matrix;
  private readonly width: number;
  /** Samples are measured from here. */
  private readonly origin: Vector;

  constructor(
    private readonly learner: string,
    private readonly coding: Coding<Sample>,
    /** Models are measured from this deployment's, whose samples stand for the base draws. */
    private readonly base: Deployment<Sample>,
    ridge: number,
    /** Whether the base samples are exact, which leaves no intercept to estimate. */
    private readonly isBaseKnown = false,
  ) {
    this.width = coding.toVector(base.samples[0]).length;
    if (this.width === 0) this.refuse('these samples hold no numbers');
    this.origin = isBaseKnown ? this.meanOf(this.vectorsOf(base.samples)) : zeros(this.width);
    this.gram = Matrix.diag([Number(isBaseKnown), ...base.model.map(() => ridge)]);
    this.products = Matrix.zeros(base.model.length + 1, this.width);
    this.add(base);
  }

  /** Gives the numbers in each sample. */
  add({ model, samples }: Deployment<Sample>): Vector[] {
    const row = Matrix.columnVector(this.rowOf(model));
    this.gram.add(row.mmul(row.transpose()).mul(samples.length));
    const vectors = this.vectorsOf(samples);
    const total = this.totalOf(vectors);
    this.products.add(row.mmul(Matrix.rowVector(addScaled(total, this.origin, -samples.length))));
    return vectors;
  }

  /** The regression as it now stands. Less their shifts, the samples of `standIns` stand for the base draws. */
  fit(standIns: readonly Deployment<Sample>[]) {
    const { coding, gram } = this;
    const factors = new CholeskyDecomposition(gram);
    const slopes = factors.solve(this.products).transpose().to2DArray();
    const inverse = factors.solve(Matrix.eye(gram.rows)).to2DArray();
    const apply = (matrix: Vector[], model: Model) => {
      const row = this.rowOf(model);
      return matrix.map((entries) => dot(entries, row));
    };
    const meanAt = (model: Model): Vector => addScaled(this.origin, apply(slopes, model), 1);
    const originals = standIns.flatMap(({ samples }) => samples);
    const unshifted = standIns.flatMap(({ model, samples }) => {
      const shift = addScaled(meanAt(model), meanAt(this.base.model), -1);
      return this.vectorsOf(samples).map((vector) => addScaled(vector, shift, -1));
    });
    const centre = this.meanOf(unshifted);
    const residuals = unshifted.map((vector) => addScaled(vector, centre, -1));
    return {
      /** The standard deviation of each number in a sample. */
      spreads: centre.map((_, index) => Math.sqrt(new Matrix(residuals.map((one) => [one[index] ** 2])).mean())),
      logDeterminant: 2 * factors.lowerTriangularMatrix.diag().reduce((total, entry) => total + Math.log(entry), 0),
      meanAt,
      /** The variance of `meanAt`, as a share of one sample's. */
      leverage: (model: Model): number => dot(this.rowOf(model), apply(inverse, model)),
      samplesAround: (mean: Vector): Sample[] =>
        residuals.map((residual, index) => coding.fromVector(addScaled(mean, residual, 1), originals[index])),
    };
  }

  /** The normal equations, without the intercept, for regressing `weights` · sample on the model. */
  normalEquations(weights: Vector): { gram: Vector[]; target: Vector } {
    const [[count, ...totals], ...rows] = this.gram.to2DArray();
    const [total, ...products] = multiply(this.products.to2DArray(), weights);
    return {
      gram: rows.map(([own, ...row]) => addScaled(row, totals, -own / count)),
      target: addScaled(products, totals, -total / count),
    };
  }

  private rowOf(model: Model): number[] {
    return [this.isBaseKnown ? 0 : 1, ...addScaled(model, this.base.model, -1)];
  }

  private meanOf(vectors: readonly Vector[]): Vector {
    return scale(this.totalOf(vectors), 1 / vectors.length);
  }

  private totalOf(vectors: readonly Vector[]): number[] {
    const total = zeros(this.width);
    for (const vector of vectors) for (let index = 0; index < total.length; index++) total[index] += vector[index];
    return total;
  }

  private vectorsOf(samples: readonly Sample[]): Vector[] {
    return samples.map((sample) => {
      const vector = this.coding.toVector(sample);
      if (vector.length === this.width) return vector;
      return this.refuse(`one sample has ${this.width} numbers and another ${vector.length}`);
    });
  }

  private refuse(found: string): never {
    throw new UnsuitableLearner(
      this.learner,
      `It treats each sample as a vector that models shift, but ${found}. Declare the platform's \`coding\`.`,
    );
  }
}
