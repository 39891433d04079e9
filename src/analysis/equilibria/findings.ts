import type { Bounds } from '../../math/bounds.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Move, Stability } from '../probe/measures.ts';
import type { Window } from '../probe/readings.ts';
import type { Contraction } from '../stable/contraction.ts';
import type { Course } from '../stable/orbits/cycles.ts';
import type { Cycle } from '../stable/orbits/laps.ts';
import type { Deviation } from './games/best-reply.ts';
import type { Curve, MapEntry } from './landscape.ts';
import type { LearnerEnd } from './learner-end.ts';
import type { Point } from './points.ts';

/** Where there are several platforms, a point says what each would gain by leaving it. */
export type Equilibrium = Point & { deviations?: Deviation[] };

export interface StablePoint extends Equilibrium, Contraction {
  /** `contraction` is below 1. That says nothing of the true one if `isBorderline`. */
  attracting: boolean;
  /** On a stretch whose models tie with others on their own data: the share of refits to one run's samples that leave it. */
  leaving?: number;
  /** On such a stretch: each parameter's lower and upper end, with the interval in which it lies. */
  ends?: [Estimate, Estimate][];
  /** A model that is no list of numbers, as the first seed has it. `model`, `low` and `high` are then empty. */
  deployed?: unknown;
}

export interface Equilibria {
  /** In the order that their models have in a profile. */
  platforms: string[];
  /** Of a profile's parameters. Empty if the models are not lists of numbers. */
  names: string[];
  /** Null if the agents never settle. */
  settling: Window | null;
  /** If they never do: for how many rounds each model was held instead, and what was seen. */
  horizon?: { rounds: number; reason: string };
  /** Where stable points were looked for, and whether there is a sign that some were missed. */
  region: Bounds;
  isPartial: boolean;
  /** Why a run failed under some model, which the searches then left out. */
  failure?: string;
  stable: StablePoint[];
  /** Models at which the refit leaps over the deployed model: they look stable to a bisection, and are not. */
  jumps: number[];
  cycles: Cycle[];
  /** What exact retraining on settled agents does, from the first model. */
  course: Course;
  /** With several platforms, the joint optimum. */
  optimal: Equilibrium | null;
  /** Other valleys, whose risk the seeds cannot tell from the optimum's. */
  ties: Equilibrium[];
  /** The risk has so many valleys that one as low as the optimum, or lower, may have been missed. */
  hasManyValleys?: boolean;
  /** Why `optimal` is null. */
  reason?: string;
  /** Only with several platforms. */
  nash?: Equilibrium | null;
  nashReason?: string;
  /** For models that are not lists of numbers: how those on which runs end fare. */
  reached?: Stability;
}

export interface Analysis extends Equilibria {
  /** Only for lists of numbers. */
  learner?: LearnerEnd;
  /** The most that the distribution was seen to move, in Wasserstein distance, per unit that the model moved. */
  sensitivity: Estimate;
  curve: Curve | null;
  map: MapEntry[];
  moves: { firstRefit?: Move; stableToOptimal?: Move };
}
