import { InputError } from '../../kernel/errors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import {
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
  type Statement,
} from '../claim.ts';
import { atLeast, labelled } from '../expectation.ts';
import { truthOf } from './comparisons.ts';

/** A run as it stood when a series was recorded. */
export interface Moment {
  time: number;
  /** The series' value, or its first component. */
  value: number;
  /** The latest value of any series; `index` picks from a list. */
  read(name: string, index?: number): number;
}

type Condition<P extends Params, G extends Given> = (now: Moment, params: CaseValues<P, G>) => boolean;

interface InTime<P extends Params, G extends Given> extends Omit<Statement<P, G>, 'range' | 'exact'> {
  /** The series whose records are the moments. Default `model`. */
  series?: string;
  holds: Condition<P, G>;
}

const tooShort = (series: string) =>
  new InputError(`Series "${series}" has no value in the time that the claim speaks of. Run for longer.`);

type Point = Pick<Moment, 'time' | 'value'>;

function recordsOf(result: Result, series: string): Point[] {
  const values = result.trace(series);
  if (values.length === 0) throw tooShort(series);
  return result.series[series].times.map((time, at) => ({ time, value: values[at] }));
}

/** In Kleene's logic of three values, "and" is the least and "or" the greatest. */
const [FALSE, UNKNOWN, TRUE] = [0, 0.5, 1];

/** A comparison with NaN is false whichever way it is put, so a condition that reads one has no answer. */
function truthAt(result: Result, { time, value }: Point, field: string, condition: (now: Moment) => boolean): number {
  let hasReadNaN = false;
  const noted = (number: number) => {
    hasReadNaN ||= Number.isNaN(number);
    return number;
  };
  const answer = condition({
    time,
    get value() {
      return noted(value);
    },
    read: (name, index) => noted(result.at(time, name, index)),
  });
  return hasReadNaN ? UNKNOWN : Number(truthOf(field, answer));
}

/** Something is true of every run, where a run may leave that unknown. */
function ofEveryRun<P extends Params, G extends Given>(
  statement: Statement<P, G>,
  truth: (result: Result, params: CaseValues<P, G>) => number,
): Claim<P> {
  const isTrue = labelled('the property (1 if true)', atLeast(TRUE));
  return claim<P, G>({
    ...statement,
    exact: true,
    measure(result, params) {
      const answer = truth(result, params);
      return [Math.ceil(answer), Math.floor(answer)];
    },
    expect: [isTrue, { ...isTrue, doubt: 'The answer depends on a moment at which a series was NaN.' }],
  });
}

/** On every run, something is true at some moment, no later than `by`. */
export function eventually<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { by?: PerCase<number, CaseValues<P, G>> },
): Claim<P> {
  const { series = 'model', holds, by, ...statement } = form;
  return ofEveryRun<P, G>(statement, (result, params) => {
    const deadline = inCase(by, params);
    const points = recordsOf(result, series).filter(({ time }) => time <= (deadline ?? Infinity));
    if (points.length === 0) throw tooShort(series);
    let truth = FALSE;
    for (const point of points) {
      truth = Math.max(
        truth,
        truthAt(result, point, 'holds', (now) => holds(now, params)),
      );
      if (truth === TRUE) return truth;
    }
    // A run that stopped by itself has no future, but one that was cut off has.
    if (deadline === undefined || deadline <= result.until || result.series.stopTime?.values.length) return truth;
    throw new InputError(`\`by\` is ${deadline}, but the run ends at ${result.until}. Run for longer.`);
  });
}

/** On every run, something is true of the value in force at `time`, and at every later moment. */
export function alwaysAfter<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { time: PerCase<number, CaseValues<P, G>> },
): Claim<P> {
  const { series = 'model', holds, time, ...statement } = form;
  if (time === undefined) throw new InputError('alwaysAfter needs the `time` from which it speaks.');
  return ofEveryRun<P, G>(statement, (result, params) => {
    const [from, records] = [inCase(time, params), recordsOf(result, series)];
    if (from > result.until) throw tooShort(series);
    const standing = records.findLast((record) => record.time <= from);
    const points = records.filter((record) => record.time >= from);
    if (standing && standing.time < from) points.unshift({ ...standing, time: from });
    let truth = TRUE;
    for (const point of points) {
      truth = Math.min(
        truth,
        truthAt(result, point, 'holds', (now) => holds(now, params)),
      );
      if (truth === FALSE) break;
    }
    return truth;
  });
}

/** On every run, a moment comes at which `reaches` is true, and `holds` is true at every moment before it. */
export function alwaysUntil<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { reaches: Condition<P, G> },
): Claim<P> {
  const { series = 'model', holds, reaches, ...statement } = form;
  return ofEveryRun<P, G>(statement, (result, params) => {
    let [truth, soFar] = [FALSE, TRUE];
    for (const point of recordsOf(result, series)) {
      truth = Math.max(
        truth,
        Math.min(
          soFar,
          truthAt(result, point, 'reaches', (now) => reaches(now, params)),
        ),
      );
      if (truth >= soFar) break;
      soFar = Math.min(
        soFar,
        truthAt(result, point, 'holds', (now) => holds(now, params)),
      );
    }
    return truth;
  });
}
