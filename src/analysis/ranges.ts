// What a study varies: `name=low:high` ranges and `name=a,b,c` lists, checked against a scenario's parameters.
// Sweeps lay a grid over these axes. The other studies search or sample a `Box`, which maps the unit box onto them.

import { checkOptions, InputError, unknownName } from '../kernel/errors.ts';
import { clamp } from '../math/bounds.ts';
import type { Vector } from '../math/vectors.ts';
import { count, type Param, real } from '../scenario/param.ts';
import { resolveParams, toStored } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** With a `count`, evenly spaced values that include both ends. Without, every value between them. */
export interface Range {
  low: number;
  high: number;
  count?: number;
  /** Even in the logarithm, not in the value. */
  log?: boolean;
}

/** Values, a range, or text as `--vary` takes it. */
export type Variation = readonly unknown[] | Range | string;

export interface Interval {
  name: string;
  low: number;
  high: number;
  whole: boolean;
  log?: boolean;
}

export type Axis = Interval | { name: string; values: unknown[] };

export type Settings = Record<string, unknown>;

export const MAX_RUNS = 10_000_000;

/** Interpolates and rounds away floating-point error, so that a third of the way from 0 to 0.9 is 0.3. */
function between({ low, high, log }: Range, share: number): number {
  if (share === 0 || share === 1) return share === 0 ? low : high;
  if (log) return Number((low * (high / low) ** share).toPrecision(12));
  const digits = 12 - Math.floor(Math.log10(Math.abs(high - low)));
  return Number((low + (high - low) * share).toFixed(clamp(digits, 0, 100))) + 0;
}

/** The number at a share of the way along an interval. Each whole number has a stretch of its own. */
export function numberAt(interval: Interval, share: number): number {
  const { low, high, whole } = interval;
  const value = whole ? Math.floor(between({ ...interval, high: high + 1 }, share)) : between(interval, share);
  return clamp(value, low, high);
}

export const valueAt = (axis: Axis, share: number): unknown =>
  'values' in axis
    ? axis.values[clamp(Math.floor(share * axis.values.length), 0, axis.values.length - 1)]
    : numberAt(axis, share);

/** Maps the unit box onto a scenario's parameters. */
export class Box<Side extends Axis = Axis> {
  private constructor(
    private readonly scenario: Scenario,
    readonly fixed: Settings,
    readonly axes: readonly Side[],
  ) {}

  /** Of ranges and lists. `option` names what the user gave them as, for errors. */
  static of(scenario: Scenario, vary: Record<string, Variation> = {}, params: Settings = {}, option = '--vary'): Box {
    const { fixed, axes } = checkVariations(scenario, vary, params);
    if (axes.length === 0) throw new InputError(`Name a parameter and its range, as in ${option} name=low:high.`);
    for (const axis of axes) {
      const { name } = axis;
      if ('values' in axis ? axis.values.length > 1 : axis.low < axis.high) continue;
      throw new InputError(
        'values' in axis
          ? `${name} has only one value. Give it a range, or fix it with --set.`
          : `The range of ${name} is empty. Put its low end first, as in ${option} ${name}=${axis.high}:${axis.low}.`,
      );
    }
    return new Box(scenario, fixed, axes);
  }

  /** The same, but refuses lists. */
  static ofRanges(...[scenario, vary, params, option = '--vary']: Parameters<typeof Box.of>): Box<Interval> {
    const box = Box.of(scenario, vary, params, option);
    const listed = box.axes.find((axis) => 'values' in axis);
    if (listed) throw new InputError(`${option} takes the range of a number, as in ${listed.name}=low:high.`);
    return box as Box<Interval>;
  }

  /** The inputs of a run: the fixed parameters, and the varied ones at a point of the unit box. */
  paramsAt(point: Vector): Settings {
    const varied = this.axes.map((axis, index) => [axis.name, valueAt(axis, point[index])]);
    return applicable(this.scenario, { ...this.fixed, ...Object.fromEntries(varied) });
  }
}

/** Checks every value, fixed or varied. The axes are in the order given, and so are the ends of each. */
export function checkVariations(scenario: Scenario, vary: Record<string, Variation>, params: Settings) {
  const axes: Axis[] = [];
  const varied = Object.keys(vary);
  // Settings come last, since which ones exist depends on the values of their owners.
  for (const name of varied.toSorted((a, b) => Number(a.includes('.')) - Number(b.includes('.')))) {
    if (Object.hasOwn(params, name)) throw new InputError(`${name} is both set and varied. Do one or the other.`);
    axes.push(axisOf(name, findParam(scenario, name, params, axes), vary[name] ?? []));
  }
  axes.sort((a, b) => varied.indexOf(a.name) - varied.indexOf(b.name));
  const fixed: Settings = Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, findParam(scenario, name, params, axes).parse(value, name)]),
  );
  return { fixed, axes };
}

/** A setting is left out where its owner lacks it, as `learner.step` is for a learner without steps. */
export function applicable(scenario: Scenario, params: Settings): Settings {
  if (!Object.keys(params).some((name) => name.includes('.'))) return params;
  const known = resolveParams(scenario.params, ownersIn(params));
  return Object.fromEntries(Object.entries(params).filter(([name]) => known.has(name)));
}

const ownersIn = (params: Settings) =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !name.includes('.')));

/** All parameters and settings, under each value that `owner` is varied over. */
export function resolutions(scenario: Scenario, owner: string, fixed: Settings, axes: readonly Axis[]) {
  const axis = scenario.params[owner]?.settings && axes.find(({ name }) => name === owner);
  const choices = axis && 'values' in axis ? axis.values.map((value) => ({ [owner]: value })) : [{}];
  return choices.map((choice) => resolveParams(scenario.params, { ...ownersIn(fixed), ...choice }));
}

/** The declaration of a parameter or setting. A setting that several learners have must suit them all. */
export function findParam(scenario: Scenario, name: string, fixed: Settings, axes: readonly Axis[]): Param {
  const known = resolutions(scenario, name.split('.')[0], fixed, axes);
  const found = known.flatMap((resolved) => resolved.get(name)?.param ?? []);
  if (found.length > 0) {
    return { ...found[0], parse: (input, label) => found.map((param) => param.parse(input, label))[0] };
  }
  throw new InputError(unknownName('parameter', name, new Set(known.flatMap((resolved) => [...resolved.keys()]))));
}

function axisOf(name: string, param: Param, given: Variation): Axis {
  const variation = typeof given === 'string' ? parseVariation(name, param, given) : given;
  if (Array.isArray(variation)) return { name, values: distinctValues(name, param, variation) };
  const range = checkOptions(`the range of ${name}`, variation as Range, ['low', 'high', 'count', 'log']);
  if (!isNumeric(param)) throw new InputError(`${name} is not a number, so it has no range. List its values.`);
  const [low, high] = [range.low, range.high].map((end) => param.parse(end, name) as number);
  if (low === high) throw new InputError(`The range of ${name} starts and ends at ${low}. Fix it with --set.`);
  if (range.log && Math.min(low, high) <= 0) {
    throw new InputError(`A logarithmic range lies above 0, but that of ${name} is ${low}:${high}.`);
  }
  const interval = { name, low, high, whole: param.kind === 'count', ...(range.log && { log: true }) };
  if (range.count === undefined) return interval;
  const length = count(2, { min: 2, max: MAX_RUNS }).parse(range.count, `The count in ${name}=low:high:count`);
  const spaced = Array.from({ length }, (_, index) => between(interval, index / (length - 1)));
  return axisOf(name, param, interval.whole ? spaced.map(Math.round) : spaced);
}

function distinctValues(name: string, param: Param, inputs: readonly unknown[]): unknown[] {
  if (inputs.length === 0) throw new InputError(`${name} is varied over no values. List some, as in ${name}=a,b,c.`);
  const seen = new Set<unknown>();
  return inputs.map((input) => {
    const value = param.parse(input, name);
    const key = Array.isArray(value) ? JSON.stringify(value) : value;
    if (!seen.has(key) && seen.add(key)) return value;
    throw new InputError(`${name} takes the value ${toStored(input)} twice. For repeats, use --replicates.`);
  });
}

const isNumeric = ({ kind }: Param<unknown, unknown>) => kind === 'real' || kind === 'count';

/** Reads `a,b,c` or `low:high`, which may go on with `:count`, `:log` or both. */
export function parseVariation(name: string, param: Param<unknown, unknown>, text: string): string[] | Range {
  const split = (separator: string) => text.split(separator).map((part) => part.trim());
  if (isNumeric(param) && text.includes(':')) {
    const log = split(':').length > 2 && split(':').at(-1) === 'log';
    const numbers = split(':').slice(0, log ? -1 : undefined);
    const parts = numbers.map((part) => real(0).parse(part, `Each part of ${name}=low:high:count`));
    if (parts.length > 3) throw new InputError(`Write the range of ${name} as low:high:count, not ${text}.`);
    return { low: parts[0], high: parts[1], count: parts[2], log };
  }
  if (text.includes(';')) return split(';');
  if ((param.kind === 'reals' || param.kind === 'texts') && text.includes(',')) {
    throw new InputError(`${name} is a list. Put semicolons between the lists to try, as in --vary '${name}=1,2;3,4'.`);
  }
  return text.trim() === '' ? [] : split(',');
}
