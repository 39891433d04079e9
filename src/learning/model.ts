import { dot, type Vector } from '../math/vectors.ts';

/** The usual model: a list of parameters. With `train`, a platform deploys values of any other type too. */
export type Model = Vector;

/** Whether a model is a list of numbers, which gradients and searches need. */
export const isVector = (model: unknown): model is Model =>
  Array.isArray(model) && model.length > 0 && model.every((part) => typeof part === 'number');

/** A linear model's score. A model with one more parameter than there are features ends in an intercept. */
export const score = (model: Model, features: Vector): number =>
  dot(features, model) + (model.length > features.length ? model[features.length] : 0);

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
