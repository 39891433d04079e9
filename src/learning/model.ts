import { dot, type Vector } from '../math/vectors.ts';

/** A model's parameters. */
export type Model = Vector;

/** A linear model's score. A model with one more parameter than there are features ends in an intercept. */
export const score = (model: Model, features: Vector): number =>
  dot(features, model) + (model.length > features.length ? model[features.length] : 0);

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
