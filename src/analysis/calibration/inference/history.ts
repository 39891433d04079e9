import { mean, type Vector } from '../../../math/vectors.ts';

/** One number over time: a series, or one component of a list. */
export interface Track {
  readonly name: string;
  /** Its places in a history, in order of time. */
  readonly cells: readonly number[];
  /** The last decimal place of its observed values. */
  readonly unit: number;
  /** The standard deviation of its measurement error, if the user has stated it. */
  readonly error?: number;
}

/** What is to be fitted. A history is a list of cells, each the value of one track at one time, in order of time. */
export interface Data {
  readonly history: Vector;
  readonly times: Vector;
  readonly tracks: readonly Track[];
}

/** A run at a point of the unit box. */
export interface Run {
  readonly point: Vector;
  readonly history: Vector;
}

/** A run at each point, on seeds that are all new unless one is given. Runs that diverge give undefined. */
export type Simulate = (points: readonly Vector[], seed?: number) => Promise<(Vector | undefined)[]>;

export const along = ({ cells }: Track, history: Vector): number[] => cells.map((cell) => history[cell]);

const WINDOW = 5;

export const movingMean = (values: Vector): number[] =>
  values.map((_, at) => mean(values.slice(Math.max(0, at - WINDOW), at + WINDOW + 1)));

/** The variance of the error of rounding to a track's unit. */
export const roundingVariance = ({ unit }: Track): number => unit ** 2 / 12;

/** A number for each cell, from one for each track. */
export function byCell({ history, tracks }: Data, of: (track: Track, index: number) => number): number[] {
  const values = history.map(() => 0);
  tracks.forEach((track, index) => {
    const value = of(track, index);
    for (const cell of track.cells) values[cell] = value;
  });
  return values;
}

export const quantile = (values: Vector, share: number): number =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
