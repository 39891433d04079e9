import { type Constraints, minimizeAllowed } from '../../math/constraints.ts';
import { improve, type Objective } from '../../math/minimize.ts';
import type { Model } from '../model.ts';

const MOST_SEARCHED = 3;
const MOST_STEPS = 40;

/**
 * For an objective that is itself only an estimate. The full search for a way past kinks and plateaus costs two
 * gradients for each parameter, so a larger model gets only quasi-Newton steps.
 */
export const minimizeQuickly = (objective: Objective, start: Model, allowed: Constraints): Model =>
  start.length <= MOST_SEARCHED || allowed.simplex
    ? minimizeAllowed(objective, start, allowed)
    : improve(objective, start, allowed.bounds, MOST_STEPS);
