import { copy, dot, InputError, mean, type Random, zeros } from 'performative';

/** Viewers and films are numbered from 0. */
export interface Rating {
  viewer: number;
  film: number;
  stars: number;
}

/** A row for each viewer and each film: its offset, then its factors. */
export interface Factorization {
  mean: number;
  viewers: number[][];
  films: number[][];
}

export interface Shape {
  viewers: number;
  films: number;
  factors: number;
}

const MOST_SWEEPS = 200;
/** Factors that are all 0 are a saddle point, so each fit starts a little away from the last. */
const JITTER = 0.1;

export function predict(model: Factorization, viewer: number, film: number): number {
  const own = model.viewers[viewer];
  const its = model.films[film];
  let stars = model.mean + own[0] + its[0];
  for (let factor = 1; factor < own.length; factor++) stars += own[factor] * its[factor];
  return stars;
}

export const squaredError = (model: Factorization, { viewer, film, stars }: Rating) =>
  (stars - predict(model, viewer, film)) ** 2;

export const rmse = (model: Factorization, ratings: readonly Rating[]) =>
  Math.sqrt(mean(ratings.map((rating) => squaredError(model, rating))));

function blank({ viewers, films, factors }: Shape): Factorization {
  const rows = (length: number) => Array.from({ length }, () => zeros(1 + factors));
  return { mean: 0, viewers: rows(viewers), films: rows(films) };
}

/** The viewers or the films of a model, and which of them each rating is about. */
interface Side {
  rows: number[][];
  ids: number[];
}

/** Gives one column of `side` its best values, all else being fixed. Returns the fall in the penalized error. */
function solveColumn(column: number, side: Side, other: Side, residuals: number[], ridge: number): number {
  const inputs = other.rows.map((row) => (column === 0 ? 1 : row[column]));
  const slopes = side.rows.map((row) => -ridge * row[column]);
  const curvatures = side.rows.map(() => ridge);
  for (let at = 0; at < residuals.length; at++) {
    const input = inputs[other.ids[at]];
    slopes[side.ids[at]] += input * residuals[at];
    curvatures[side.ids[at]] += input * input;
  }
  const steps = slopes.map((slope, id) => slope / curvatures[id]);
  for (let at = 0; at < residuals.length; at++) residuals[at] -= steps[side.ids[at]] * inputs[other.ids[at]];
  for (const [id, row] of side.rows.entries()) row[column] += steps[id];
  return dot(steps, slopes);
}

/**
 * Minimizes the sum of squared errors, plus `ridge` times that of all offsets and factors, by coordinate descent. It ends
 * once a sweep gains less than the share `tolerance`, which can be loose where each fit goes on from the last.
 */
export function refit(
  ratings: readonly Rating[],
  start: Factorization,
  ridge: number,
  random: Random,
  tolerance = 2e-3,
): Factorization {
  const model = {
    mean: mean(ratings.map(({ stars }) => stars)),
    viewers: start.viewers.map((row) => row.map((value, column) => (column ? random.normal(value, JITTER) : value))),
    films: copy(start.films),
  };
  const viewers = { rows: model.viewers, ids: ratings.map(({ viewer }) => viewer) };
  const films = { rows: model.films, ids: ratings.map(({ film }) => film) };
  const residuals = ratings.map(({ viewer, film, stars }) => stars - predict(model, viewer, film));
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let fall = 0;
    for (const column of model.films[0].keys()) {
      fall += solveColumn(column, films, viewers, residuals, ridge);
      fall += solveColumn(column, viewers, films, residuals, ridge);
    }
    if (fall <= tolerance * dot(residuals, residuals)) break;
  }
  return model;
}

/** A fit from scratch. */
export const fit = (ratings: readonly Rating[], shape: Shape, ridge: number, random: Random): Factorization =>
  refit(ratings, blank(shape), ridge, random, 1e-5);

/** Checks a model that is deployed by hand. */
export function checked(json: Factorization | null, { viewers, films, factors }: Shape): Factorization {
  const isRow = (row: unknown) => Array.isArray(row) && row.length === 1 + factors && row.every(Number.isFinite);
  const areRows = (rows: unknown, count: number) => Array.isArray(rows) && rows.length === count && rows.every(isRow);
  if (json && Number.isFinite(json.mean) && areRows(json.viewers, viewers) && areRows(json.films, films)) return json;
  throw new InputError(
    `Give {"mean":…,"viewers":[…],"films":[…]}, with ${viewers} and ${films} rows of an offset and ${factors} factors.`,
  );
}
