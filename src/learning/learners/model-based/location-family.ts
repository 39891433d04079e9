import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { multiply } from '../../../math/matrices.ts';
import { meanEach, spreadOf, transpose } from '../../../math/statistics.ts';
import { addScaled, dot, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { UnsuitableLearner } from '../../learner.ts';
import { condensed } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Coding, Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';

/** Fits a location family by ridge regression: a sample is taken to be a base draw plus a matrix times the model. */
export class LocationFamily {
  private readonly coding: Coding<unknown>;
  private readonly gram: Matrix;
  private readonly products: Matrix;
  private readonly width: number;
  /** Samples are measured from here. */
  private readonly origin: Vector;

  constructor(
    private readonly learner: string,
    private readonly problem: Problem,
    /** Models are measured from this deployment's, whose samples stand for the base draws. */
    private readonly base: Deployment<unknown>,
    ridge: number,
    /** Whether the base samples are exact, which leaves no intercept to estimate. */
    private readonly isBaseKnown = false,
  ) {
    this.coding = codingOf(problem);
    this.width = this.coding.toVector(base.samples[0]).length;
    if (this.width === 0) this.refuse('these samples hold no numbers');
    this.origin = isBaseKnown ? meanEach(this.vectorsOf(base.samples)) : zeros(this.width);
    this.gram = Matrix.diag([Number(isBaseKnown), ...base.model.map(() => ridge)]);
    this.products = Matrix.zeros(base.model.length + 1, this.width);
    this.add(base);
  }

  /** Gives the numbers in each sample. */
  add({ model, samples }: Deployment<unknown>): Vector[] {
    const row = Matrix.columnVector(this.rowOf(model));
    this.gram.add(row.mmul(row.transpose()).mul(samples.length));
    const vectors = this.vectorsOf(samples);
    const shift = addScaled(meanEach(vectors), this.origin, -1);
    this.products.add(row.mmul(Matrix.rowVector(scale(shift, samples.length))));
    return vectors;
  }

  /** The regression as it now stands. Less their shifts, the samples of `standIns` stand for the base draws. */
  fit(standIns: readonly Deployment<unknown>[]) {
    const { coding, gram, problem } = this;
    const factors = new CholeskyDecomposition(gram);
    const slopes = factors.solve(this.products).transpose().to2DArray();
    const inverse = factors.solve(Matrix.eye(gram.rows)).to2DArray();
    const meanAt = (model: Model): Vector => addScaled(this.origin, multiply(slopes, this.rowOf(model)), 1);
    const baseMean = meanAt(this.base.model);
    let originals: readonly unknown[] = standIns.flatMap(({ samples }) => samples);
    let vectors: Vector[] = standIns.flatMap(({ model, samples }) => {
      const shift = addScaled(meanAt(model), baseMean, -1);
      return this.vectorsOf(samples).map((vector) => addScaled(vector, shift, -1));
    });
    // A scenario's own coding need not be linear.
    if (problem.loss.condense && !problem.coding) {
      originals = condensed(
        problem.loss,
        originals.map((sample, index) => coding.fromVector(vectors[index], sample)),
      );
      vectors = this.vectorsOf(originals);
    }
    const centre = meanEach(vectors);
    const residuals = vectors.map((vector) => addScaled(vector, centre, -1));
    return {
      /** The standard deviation of each number in a sample. */
      spreads: transpose(vectors).map(spreadOf),
      logDeterminant: 2 * factors.lowerTriangularMatrix.diag().reduce((total, entry) => total + Math.log(entry), 0),
      meanAt,
      /** The variance of `meanAt`, as a share of one sample's. */
      leverage: (model: Model): number => dot(this.rowOf(model), multiply(inverse, this.rowOf(model))),
      samplesAround: (mean: Vector): unknown[] =>
        residuals.map((residual, index) => coding.fromVector(addScaled(mean, residual, 1), originals[index])),
    };
  }

  /** The normal equations, with the intercept eliminated. `products` has a row for each parameter. */
  normalEquations(): { gram: Vector[]; products: Vector[] } {
    const [[count, ...totals], ...gram] = this.gram.to2DArray();
    const [sampleTotals, ...products] = this.products.to2DArray();
    return {
      gram: gram.map(([own, ...row]) => addScaled(row, totals, -own / count)),
      products: products.map((row, index) => addScaled(row, sampleTotals, -totals[index] / count)),
    };
  }

  private rowOf(model: Model): number[] {
    return [this.isBaseKnown ? 0 : 1, ...addScaled(model, this.base.model, -1)];
  }

  private vectorsOf(samples: readonly unknown[]): Vector[] {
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
