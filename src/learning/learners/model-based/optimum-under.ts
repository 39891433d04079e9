import { FEW_STEPS, minimizeAllowed } from '../../../math/constraints.ts';
import { empiricalRisk } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { FittedMap, Problem } from '../../problem.ts';

/** The performative optimum if `map` is the true distribution map. The map is independent of the loss. */
export const optimumUnder = <Sample>(map: FittedMap<Sample>, problem: Problem<Sample>): Model =>
  minimizeAllowed(
    { value: (model) => empiricalRisk(problem.loss, map(model)).value(model) },
    problem.start,
    problem,
    FEW_STEPS,
  );
