import type { Random } from '../kernel/random.ts';
import { minimizeAllowed } from './allowed.ts';
import type { Problem } from './learner.ts';
import { empiricalRisk } from './loss.ts';
import type { Model } from './model.ts';

/** A model, and the samples that arose under it. */
export interface Deployment<Sample> {
  readonly model: Model;
  readonly samples: readonly Sample[];
}

/** The samples that a model is predicted to bring back. It must draw nothing: one model, one answer. */
export type FittedMap<Sample> = (model: Model) => readonly Sample[];

/** Fits a belief about people to what was seen. The last deployment is of the problem's `start`. */
export type ResponseModel<Sample> = {
  fit(deployments: readonly Deployment<Sample>[], random: Random): FittedMap<Sample>;
}['fit'];

/** The model with the least performative risk if `map` is right. One map serves any loss. */
export const optimumUnder = <Sample>(map: FittedMap<Sample>, problem: Problem<Sample>): Model =>
  minimizeAllowed({ value: (model) => empiricalRisk(problem.loss, map(model)).value(model) }, problem.start, problem);
