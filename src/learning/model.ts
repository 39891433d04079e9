import { DIVERGED } from '../kernel/recording.ts';
import { dot, type Vector } from './vectors.ts';

/** A model's parameters. */
export type Model = Vector;

/** The allowed models: `[low, high]` for each parameter. */
export type Bounds = readonly (readonly [number, number])[];

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/** The nearest allowed model. */
export const project = (model: Model, bounds?: Bounds): Model =>
  bounds ? model.map((value, index) => clamp(value, ...bounds[index])) : model;

export const isWithin = (model: Model, bounds?: Bounds): boolean =>
  project(model, bounds).every((value, index) => value === model[index]);

export const isDiverged = (model: Model): boolean => model.some((value) => Math.abs(value) > DIVERGED);

/** A linear model's score. A model with one more parameter than there are features ends in an intercept. */
export const score = (model: Model, features: Vector): number =>
  dot(features, model) + (model.length > features.length ? model[features.length] : 0);

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
