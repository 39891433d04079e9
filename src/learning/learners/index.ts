// The built-in learners, by the names that `param.learner` accepts. They come in three families:
// - `retraining/` ignores the distribution shift, and so seeks a performatively stable point.
// - `search/` seeks the performative optimum by experiment: zeroth-order descent, or successive elimination on a grid.
// - `model-based/` estimates the distribution map, and minimizes the performative risk under that estimate.
// Read `retraining/retrain.ts` next. Most learners are built on `rounds.ts` (one step a round) or on `trials.ts` (a
// generator that yields the models to try). Defaults take the problem's units from `losses/loss-length.ts` and
// `trial-length.ts`, and are kept from harm by `step-limiter.ts` and `confirmation.ts`.

import type { BuiltInLearner } from '../learner.ts';
import { fromPredictions } from './model-based/from-predictions.ts';
import { optimistic } from './model-based/optimistic.ts';
import { perfgd } from './model-based/perfgd.ts';
import { plugIn } from './model-based/plug-in.ts';
import { twoStage } from './model-based/two-stage.ts';
import { exponentiated } from './retraining/exponentiated.ts';
import { gradient } from './retraining/gradient.ts';
import { greedy } from './retraining/greedy.ts';
import { lazy } from './retraining/lazy.ts';
import { proximal } from './retraining/proximal.ts';
import { frozen, retrain } from './retraining/retrain.ts';
import { median, trimmed } from './retraining/robust.ts';
import { derivativeFree } from './search/derivative-free.ts';
import { confidenceBounds, lipschitzBandit } from './search/elimination.ts';
import { performativeGradient } from './search/performative-gradient.ts';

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
  perfgd,
  'from-predictions': fromPredictions,
  exponentiated,
  median,
  trimmed,
  frozen,
} satisfies Record<string, BuiltInLearner>;

export type LearnerName = keyof typeof learners;

export const learnerNames = Object.keys(learners) as readonly LearnerName[];
