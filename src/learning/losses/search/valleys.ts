// A feature far from 0, such as a year, nearly repeats the intercept. The risk then has a valley so narrow that no
// difference along a parameter shows its slope, and a search stops short. A bare function does not say what its features
// are, but the samples' losses do: they respond almost alike to the two parameters. Gram and Schmidt's method on those
// responses gives directions that run along such valleys, and the search goes on in these.

import { type Bounds, isDiverged, project } from '../../../math/bounds.ts';
import { oblique, stepInside } from '../../../math/descent/derivatives.ts';
import { combine, orthogonalize } from '../../../math/matrices.ts';
import { minimize, type Objective } from '../../../math/minimize.ts';
import { spreadOf, thinned } from '../../../math/statistics.ts';
import {
  addScaled,
  distance,
  inUnits,
  norm,
  partWay,
  scale,
  type Vector,
  withPart,
  zeros,
} from '../../../math/vectors.ts';
import type { Model } from '../../model.ts';
import { everyNumber } from '../../sample-vectors.ts';
import { ROUNDING, tooSteady } from '../linear.ts';
import { type Loss, tolerant } from '../loss.ts';

/** A direction lies in a valley if less than this share of its response is its own. */
const NARROW = 1e-2;
/** Responses are measured so many units from where a search stopped, since it stops on kinks. */
const ASIDE = 1e-2;
/** A difference's step in units: short so as to cross no kink, but well above the rounding of large parameters. */
const [LEAST_STEP, STEP_PER_UNIT] = [1e-6, 1e3 * Number.EPSILON];
/** A direction is lengthened by at most this factor at a time, so that the error in its response stays small. */
const MOST_GROWTH = 1e4;
/** A direction of so many units that still shows no response of its own leaves the loss as it is, but for rounding. */
const LONGEST = 1e13;
/** A feature that varies by a smaller share of itself leaves the loss too few digits. */
const LEAST_SHARE = 1e-11;
const MOST_PASSES = 8;
/** The search allows for about so many times the rounding that it expects. */
const ALLOWANCE = 30;
const SLIGHT = 1e-9;
/** So many samples, and two more for each parameter, show a valley. More are heeded once there is a sign of one. */
const [FEW_WITNESSES, MANY_WITNESSES] = [32, 1000];

/** Finishes the fits of one learner. */
export class Valleys<Sample> {
  private fits = 0;
  private wasFound = false;

  constructor(private readonly loss: Loss<Sample>) {}

  /** The minimum, given where a search has stopped and its units. Looking is dear, so without a sign of a valley it is done only in fits 1, 8, 64, … */
  follow(risk: Objective, stop: Model, bounds: Bounds | undefined, samples: readonly Sample[], guesses: Vector): Model {
    const isDue = Number.isInteger(Math.log2(++this.fits) / 3);
    if (stop.length < 2) return stop;
    const steadiest = steadiestNumber(samples);
    const hasSign = this.wasFound || steadiest.share < NARROW;
    if (!(isDue || hasSign)) return stop;
    const loss = tolerant(this.loss);
    const witnesses = thinned(samples, (hasSign ? MANY_WITNESSES : FEW_WITNESSES) + 2 * stop.length);
    // Steps may cross a bound, where the loss need not exist.
    const valueAt = (model: Model) => tolerant(risk.value)(model, undefined);
    const lossesAt = (model: Model) => witnesses.map((sample) => loss(model, sample));
    const units = unitsBySlope(lossesAt, stop, guesses);
    this.wasFound = false;

    const descend = (from: Model, free: readonly number[]): Model => {
      const axes: Vector[] = free.map((axis) => withPart(zeros(from.length), axis, units[axis]));
      const aside = stepInside(from, oblique(scale(units, ASIDE)), bounds);
      const step = Math.max(LEAST_STEP, STEP_PER_UNIT * norm(inUnits(from, units)));
      const directions = separated(axes, units, (direction) => {
        const [above, below] = [step, -step].map((length) => lossesAt(addScaled(aside, direction, length)));
        return addScaled(above, below, -1);
      });
      if (steadiest.share < LEAST_SHARE && axes.some((axis) => !directions.includes(axis)))
        throw tooSteady(steadiest.value);
      // Once a bound has cut a move short, the other parameters need a search even if no valley is left.
      if (from === stop && directions.every((direction) => axes.includes(direction))) return from;
      this.wasFound = true;
      return minimumAlong(directions, from, valueAt, units);
    };
    let best = stop;
    for (let pass = 0; pass < MOST_PASSES && !isDiverged(best); pass++) {
      const next = withinBounds(descend, best, bounds);
      if (next === best || !(valueAt(next) < valueAt(best))) break;
      best = next;
    }
    return best;
  }
}

/** How far each parameter must move to change the losses by their spread. Curvature is no guide for a kinked loss. */
function unitsBySlope(lossesAt: (model: Model) => Vector, model: Model, guesses: Vector): Vector {
  const here = lossesAt(model);
  return guesses.map((guess, axis) => {
    const step = Math.max(LEAST_STEP * guess, STEP_PER_UNIT * Math.abs(model[axis]));
    const change = distance(lossesAt(withPart(model, axis, model[axis] + step)), here) / Math.sqrt(here.length);
    const unit = (step * spreadOf(here)) / change;
    return unit > 0 && unit < Infinity ? unit : guess;
  });
}

/** The active-set method: goes towards the minimum over the free parameters, and holds the first to meet a bound. */
function withinBounds(descend: (from: Model, free: readonly number[]) => Model, start: Model, bounds?: Bounds): Model {
  let model = start;
  let free = [...start.keys()];
  while (free.length > 0) {
    const [from, end] = [model, descend(model, free)];
    const walls = project(end, bounds);
    const room = end.map((value, axis) =>
      value === walls[axis] ? 1 : (walls[axis] - from[axis]) / (value - from[axis]),
    );
    const length = Math.min(...room);
    if (!(length < 1)) return end;
    const blocked = room.indexOf(length);
    model = withPart(project(partWay(from, end, length), bounds), blocked, walls[blocked]);
    free = free.filter((axis) => axis !== blocked);
  }
  return model;
}

/** Of the numbers that vary among a few samples, the one that does so by the least share of itself. */
function steadiestNumber(samples: readonly unknown[]): { value: number; share: number } {
  const [last, ...others] = [samples.at(-1), ...thinned(samples, 4)].map((sample) => everyNumber.toVector(sample));
  let steadiest = { value: 0, share: Infinity };
  last.forEach((value, at) => {
    const share = others.reduce((most, other) => Math.max(most, Math.abs(other[at] / value - 1)), 0);
    if (share > ROUNDING && share < steadiest.share) steadiest = { value, share };
  });
  return steadiest;
}

/**
 * The axes, with each that nearly repeats earlier ones replaced by what is its own, lengthened to respond as much as
 * it did. One that repeats them exactly is left out.
 */
function separated(axes: readonly Vector[], units: Vector, respond: (direction: Vector) => Vector): Vector[] {
  const basis: Vector[] = [];
  /** The move that has each response in the basis. */
  const moves: Vector[] = [];
  return axes.flatMap((axis) => {
    let response = respond(axis);
    const size = norm(response);
    if (!(size > 0 && size < Infinity)) return [axis];
    let direction = axis;
    for (let pass = 0; pass < MOST_PASSES && norm(inUnits(direction, units)) < LONGEST; pass++) {
      const { rest, parts } = orthogonalize(response, basis);
      const own = basis.length > 0 ? addScaled(direction, combine(moves, parts), -1) : direction;
      if (norm(rest) > NARROW * size) {
        basis.push(scale(rest, 1 / norm(rest)));
        moves.push(scale(own, 1 / norm(rest)));
        return [direction];
      }
      direction = scale(own, Math.min(MOST_GROWTH, size / norm(rest)));
      response = respond(direction);
    }
    return [];
  });
}

/** The least risk in the span of `directions`, or `from` itself if that gains no more than rounding could. */
function minimumAlong(directions: readonly Vector[], from: Model, valueAt: Objective['value'], units: Vector): Model {
  // The search allows for the rounding of its own coordinates, so they are made as large as the parameters that cancel.
  const size = Math.max(...[from, ...directions].map((vector) => norm(inUnits(vector, units))));
  const origin = directions.map(() => size / ALLOWANCE);
  const modelAt = (place: Vector) => addScaled(from, combine(directions, addScaled(place, origin, -1)), 1);
  const memory = { units: origin.map(() => 1) };
  const end = modelAt(minimize({ value: (place) => valueAt(modelAt(place)) }, origin, undefined, { memory }));
  const before = valueAt(from);
  return before - valueAt(end) > (SLIGHT + Number.EPSILON * size) * Math.abs(before) ? end : from;
}
