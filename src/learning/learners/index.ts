import type { BuiltInLearner } from '../learner.ts';
import { confidenceBounds } from './confidence-bounds.ts';
import { derivativeFree } from './derivative-free.ts';
import { exponentiated } from './exponentiated.ts';
import { fromPredictions } from './from-predictions.ts';
import { gradient } from './gradient.ts';
import { greedy } from './greedy.ts';
import { lazy } from './lazy.ts';
import { lipschitzBandit } from './lipschitz-bandit.ts';
import { optimistic } from './optimistic.ts';
import { performativeGradient } from './performative-gradient.ts';
import { plugIn } from './plug-in.ts';
import { proximal } from './proximal.ts';
import { retrain } from './retrain.ts';
import { twoStage } from './two-stage.ts';

export const learners = {
  retrain,
  gradient,
  proximal,
  greedy,
  lazy,
  'derivative-free': derivativeFree,
  'confidence-bounds': confidenceBounds,
  'lipschitz-bandit': lipschitzBandit,
  'two-stage': twoStage,
  optimistic,
  'plug-in': plugIn,
  'performative-gradient': performativeGradient,
  'from-predictions': fromPredictions,
  exponentiated,
} satisfies Record<string, BuiltInLearner>;

export type LearnerName = keyof typeof learners;

export const learnerNames = Object.keys(learners) as readonly LearnerName[];
