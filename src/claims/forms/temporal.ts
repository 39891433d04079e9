import { InputError } from '../../kernel/errors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import {
  type CaseValues,
  type Claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
  type Statement,
} from '../claim.ts';
import { always, truthOf } from './comparisons.ts';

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

function momentsOf(result: Result, series: string, from = -Infinity, to = Infinity): Moment[] {
  const values = result.trace(series);
  const moments = result.series[series].times
    .map((time, at): Moment => ({ time, value: values[at], read: (name, index) => result.at(time, name, index) }))
    .filter(({ time }) => time >= from && time <= to);
  if (moments.length > 0) return moments;
  throw new InputError(`Series "${series}" has no value in the time that the claim speaks of. Run for longer.`);
}

/** On every run, something is true at some moment, no later than `by`. */
export function eventually<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { by?: PerCase<number, CaseValues<P, G>> },
): Claim<P> {
  const { series = 'model', holds, by, ...statement } = form;
  return always<P, G>({
    ...statement,
    holds: (result, params) =>
      momentsOf(result, series, -Infinity, inCase(by, params)).some((now) => truthOf('holds', holds(now, params))),
  });
}

/** On every run, something is true at every moment from `time` on. */
export function alwaysAfter<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { time: PerCase<number, CaseValues<P, G>> },
): Claim<P> {
  const { series = 'model', holds, time, ...statement } = form;
  if (time === undefined) throw new InputError('alwaysAfter needs the `time` from which it speaks.');
  return always<P, G>({
    ...statement,
    holds: (result, params) =>
      momentsOf(result, series, inCase(time, params)).every((now) => truthOf('holds', holds(now, params))),
  });
}

/** On every run, a moment comes at which `reaches` is true, and `holds` is true at every moment before it. */
export function alwaysUntil<P extends Params, G extends Given = NothingGiven>(
  form: InTime<P, G> & { reaches: Condition<P, G> },
): Claim<P> {
  const { series = 'model', holds, reaches, ...statement } = form;
  return always<P, G>({
    ...statement,
    holds(result, params) {
      const moments = momentsOf(result, series);
      const arrival = moments.findIndex((now) => truthOf('reaches', reaches(now, params)));
      return arrival >= 0 && moments.slice(0, arrival).every((now) => truthOf('holds', holds(now, params)));
    },
  });
}
