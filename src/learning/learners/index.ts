import type { BuiltInLearner } from '../learner.ts';
import { retrain } from './retrain.ts';

export const learners = { retrain } satisfies Record<string, BuiltInLearner>;

export type LearnerName = keyof typeof learners;
