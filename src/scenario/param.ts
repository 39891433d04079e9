import { Table } from '../data/table.ts';
import { checkOptions, InputError, unknownName } from '../kernel/errors.ts';
import type { Store } from '../kernel/streams/store.ts';

/**
 * One declaration feeds the types, the command line, sliders and sweeps. `Value` is what a user sets; `Argument` is
 * what `setup` receives.
 */
export interface Param<Value = unknown, Argument = Value> {
  readonly kind: 'count' | 'real' | 'flag' | 'choice' | 'text' | 'reals' | 'texts' | 'table' | 'learner';
  readonly default: Value;
  readonly about?: string;
  readonly min?: number;
  readonly max?: number;
  readonly options?: readonly string[];
  readonly lever?: boolean;
  /** Takes a value, or text as typed on the command line. Throws an InputError that mentions `name`. */
  parse(input: unknown, name: string): Value;
  /** Further parameters that come with a value, set as `name.setting`. */
  settings?(value: Value): Params;
  toArgument?(value: Value, settings: Record<string, unknown>, name: string): Argument;
}

export type Lever<Value> = Param<Value, Store<Value>>;

export type Params = Record<string, Param<unknown, unknown>>;

export type Values<P extends Params> = { [Name in keyof P]: P[Name]['default'] };

export type Arguments<P extends Params> = { [Name in keyof P]: ReturnType<NonNullable<P[Name]['toArgument']>> };

/** Any of the values, and settings such as `'learner.step'`. */
export type Inputs<P extends Params> = Partial<Values<P>> & { [setting: `${string}.${string}`]: unknown };

interface Described {
  about?: string;
}

interface Range extends Described {
  min?: number;
  max?: number;
}

const DESCRIBED = ['about'] as const;
const RANGE = ['min', 'max', 'about'] as const;

const DECIMAL = /^[+-]?(\d+(_\d{3})*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** The minus that charts print, and the dashes that word processors put for one. */
const MINUS = /[\u2010-\u2013\u2212]/g;
/** As in 1,000 or 0,05, where no list can be meant. */
const COMMA_WITHIN_NUMBER = /(?<![\d.])(0|[1-9]\d*),0\d/;
const FLAG_WORDS = new Map(
  Object.entries({ true: true, yes: true, on: true, 1: true, false: false, no: false, off: false, 0: false }),
);

const refuse = (name: string, wanted: string, input: unknown, hint = '') =>
  new InputError(
    `${name} must be ${wanted}, but is ${typeof input === 'string' ? `"${input}"` : String(input)}.${hint}`,
  );

/** Such as "from 0 to 1" or "at least 1"; empty if there are no limits. */
export function describeRange({ min, max }: Range): string {
  if (min === undefined) return max === undefined ? '' : `at most ${max}`;
  return max === undefined ? `at least ${min}` : `from ${min} to ${max}`;
}

/** The number that someone typed, or NaN. */
export function numberIn(text: string): number {
  const plain = text.trim().replace(MINUS, '-');
  return DECIMAL.test(plain) ? Number(plain.replaceAll('_', '')) : Number.NaN;
}

/** The flag that someone typed, or undefined. */
export const flagIn = (text: string): boolean | undefined => FLAG_WORDS.get(text.trim().toLowerCase());

function parseNumber(input: unknown, name: string, range: Range, whole: boolean): number {
  const value = typeof input === 'string' ? numberIn(input) : input;
  if (typeof value !== 'number' || !Number.isFinite(value) || (whole && !Number.isSafeInteger(value))) {
    const hint = String(input).includes(',') ? ' Write numbers without commas, as in 10000 or 0.5.' : '';
    throw refuse(name, whole ? 'a whole number' : 'a number', input, hint);
  }
  if (value < (range.min ?? value) || value > (range.max ?? value)) throw refuse(name, describeRange(range), value);
  return value + 0;
}

function parseText(input: unknown, name: string): string {
  if (typeof input !== 'string' && typeof input !== 'number') throw refuse(name, 'text', input);
  return String(input);
}

function parseList(input: unknown): unknown[] {
  if (typeof input !== 'string') return Array.isArray(input) ? input : [input];
  return input.trim() === '' ? [] : input.split(',').map((item) => item.trim());
}

/** A whole number. The least is 1, unless the default is 0. */
export function count(initial: number, options: Range = {}): Param<number> {
  checkOptions('param.count', options, RANGE);
  const range = { ...options, min: options.min ?? Math.min(1, initial) };
  return { kind: 'count', default: initial, ...range, parse: (input, name) => parseNumber(input, name, range, true) };
}

export function real(initial: number, range: Range = {}): Param<number> {
  checkOptions('param.real', range, RANGE);
  return { kind: 'real', default: initial, ...range, parse: (input, name) => parseNumber(input, name, range, false) };
}

export function flag(initial: boolean, options: Described = {}): Param<boolean> {
  checkOptions('param.flag', options, DESCRIBED);
  const parse = (input: unknown, name: string) => {
    const value = flagIn(String(input));
    if (value === undefined) throw refuse(name, 'true or false', input);
    return value;
  };
  return { kind: 'flag', default: initial, ...options, parse };
}

export function choice<const Option extends string>(
  initial: NoInfer<Option>,
  options: readonly Option[],
  described: Described = {},
): Param<Option> {
  const { about } = checkOptions('param.choice', described, DESCRIBED);
  if (!Array.isArray(options)) {
    throw new InputError("param.choice takes a default and then a list, as in param.choice('a', ['a', 'b']).");
  }
  const parse = (input: unknown, name: string) => {
    const option = options.find((candidate) => candidate === String(input).trim());
    if (option === undefined) throw new InputError(unknownName(name, String(input), options));
    return option;
  };
  return { kind: 'choice', default: initial, about, options, parse };
}

export function text(initial: string, options: Described = {}): Param<string> {
  checkOptions('param.text', options, DESCRIBED);
  return { kind: 'text', default: initial, ...options, parse: parseText };
}

/** A list of numbers, each within the range. */
export function reals(initial: readonly number[], range: Range = {}): Param<readonly number[]> {
  checkOptions('param.reals', range, RANGE);
  const parse = (input: unknown, name: string) => {
    if (typeof input === 'string' && COMMA_WITHIN_NUMBER.test(input)) {
      throw refuse(name, 'a list of numbers', input, ' Commas go only between them, as in 1000,0.05.');
    }
    return parseList(input).map((item) => parseNumber(item, `Each of ${name}`, range, false));
  };
  return { kind: 'reals', default: initial, ...range, parse };
}

export function texts(initial: readonly string[], options: Described = {}): Param<readonly string[]> {
  checkOptions('param.texts', options, DESCRIBED);
  const parse = (input: unknown, name: string) => parseList(input).map((item) => parseText(item, `Each of ${name}`));
  return { kind: 'texts', default: initial, ...options, parse };
}

/** A user's table. It is undefined by default, when the scenario should generate its own population. */
export function table(options: Described = {}): Param<Table | undefined> {
  checkOptions('param.table', options, DESCRIBED);
  const missing = choice('refuse', ['refuse', 'drop'], { about: 'What to do with rows that lack a needed cell' });
  const header = texts([], { about: 'The names of the columns, for a file without a header' });
  const sheet = text('', { about: 'Which sheet of the workbook to read' });
  return {
    kind: 'table',
    default: undefined,
    ...options,
    parse(input, name) {
      if (input instanceof Table) {
        const { reading } = Table.partsOf(input);
        if (reading.header.length === 0 && reading.sheet === '') return input;
        // Results and threads know a table by its file alone, and would lose these.
        throw new InputError(
          `Give ${name} as it was read, without withHeader or withSheet, and set '${name}.header' or '${name}.sheet' among the parameters.`,
        );
      }
      if (input === undefined || input === null || input === '') return undefined;
      throw refuse(
        name,
        'a table',
        input,
        " Read the file first, with `await readTable(path)` from 'performative/node'.",
      );
    },
    settings(value): Params {
      if (!value) return {};
      return Table.partsOf(value).file.sheetNames.some(Boolean) ? { missing, header, sheet } : { missing, header };
    },
    toArgument: (value, settings, name) =>
      value
        ?.as(name, missing.parse(settings.missing, name))
        .withHeader(header.parse(settings.header ?? [], name))
        .withSheet(sheet.parse(settings.sheet ?? '', name)),
  };
}

/** A parameter that may change during a run. It reaches `setup` as a store, so that no stale copy is captured. */
export function lever<Value>(param: Param<Value>): Lever<Value> {
  if (param.toArgument) throw new InputError(`A ${param.kind} cannot be a lever: it is fixed for the whole run.`);
  return { ...param, toArgument: undefined, lever: true };
}
