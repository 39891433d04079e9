// Reads what was observed, from a table or a run's series, and checks it against what a scenario records.

import { foldName } from '../../data/cells.ts';
import { Table } from '../../data/table.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Series } from '../../kernel/recording/series.ts';
import { isDiverged } from '../../math/bounds.ts';
import { STOP_TIME } from '../../scenario/stopped.ts';

/** A table, a run's result, or series in the form that a result has. NaN marks a missing value. */
export type Observed = Table | { readonly series: Readonly<Record<string, Series>> };

/** One number over time, in order of time and without missing values. */
export interface Column {
  /** Such as `share` or `model[1]`. */
  readonly name: string;
  readonly series: string;
  /** Undefined if the series is meant to have only one. */
  readonly component?: number;
  readonly times: readonly number[];
  readonly values: readonly number[];
  /** The standard deviation of its measurement error, if the user has stated it. */
  readonly error?: number;
  /** For a log of events: what to read from a run's first record, its second and so on. Otherwise runs are read by time. */
  readonly byRecord?: 'value' | 'time';
}

type Reading = [time: number, value: number];
type Known = Readonly<Record<string, Pick<Series, 'labels'>>>;

/** The columns of the CSV that `run --out` writes. */
const TIDY = ['series', 'time', 'component', 'value'];

export const sourceOf = (observed: Observed): string => (observed instanceof Table ? observed.source : 'the data');

/** The series, and the component, that a heading such as `share`, `model[1]`, `model.1` or `selection[women]` names. */
export function locate(heading: string, known: Known): Pick<Column, 'series' | 'component'> | undefined {
  const find = (names: readonly string[], name: string) =>
    names.includes(name) ? names.indexOf(name) : names.map(foldName).indexOf(foldName(name));
  const names = Object.keys(known);
  if (find(names, heading) >= 0) return { series: names[find(names, heading)] };
  const [, name = '', bracketed, dotted] = /^(.+)(?:\[(.+)\]|\.([^.]+))$/.exec(heading.trim()) ?? [];
  const [series, part] = [names[find(names, name)], bracketed ?? dotted];
  if (series === undefined) return undefined;
  const labelled = find(known[series].labels ?? [], part);
  if (labelled >= 0) return { series, component: labelled };
  return /^\d+$/.test(part) ? { series, component: Number(part) } : undefined;
}

/** Every row's time, with the other cells that were asked for. Those may be missing. */
export function timedRows(table: Table, numbers: readonly string[], texts: readonly string[] = []) {
  return table.read({ numbers: ['time', ...numbers], texts, allowMissing: true }).map((row) => {
    const [time, ...rest] = row.numbers;
    if (Number.isNaN(time)) throw new InputError(`${table.source}, line ${row.line}: the time is missing. Fill it in.`);
    return { ...row, time, numbers: rest };
  });
}

/** Those besides the time and any saved row numbers. */
export function headingsOf(table: Table, known: Known): string[] {
  const [time, spare] = [table.column('time'), table.spareColumns()];
  return table.columns.filter((name) => name !== time && (spare.get(name) !== 'row numbers' || locate(name, known)));
}

export function checkTime(time: number, until: number, source: string): void {
  if (time >= 0 && time <= until) return;
  const remedy = time < 0 ? 'Count time from 0.' : 'Count time from 0 in its units, or run for longer with --until.';
  throw new InputError(`${source}: time ${time} is outside the run, which goes from 0 to ${until}. ${remedy}`);
}

/** `only` names the series or components to keep. */
export function columnsOf(observed: Observed, known: Known, until: number, only?: readonly string[]): Column[] {
  const source = sourceOf(observed);
  const readers = readersOf(observed, known);
  const wanted = only?.map((name) => {
    const place = locate(name, known);
    // Runs that stop later have no value to compare, and to drop them would bias the fit.
    if (place?.series === STOP_TIME) {
      throw new InputError(
        `${STOP_TIME} cannot be fitted, since a run has none until it stops. Fit the series that lead to the stop.`,
      );
    }
    if (place) return { name, ...place };
    throw new InputError(unknownName('series', name, Object.keys(known)));
  });
  const isWanted = (place: ReturnType<typeof locate>, one: NonNullable<typeof wanted>[number]) =>
    one.series === place?.series && (one.component === undefined || one.component === (place.component ?? 0));
  const columns = [...readers].flatMap(([heading, read]): Column[] => {
    const place = locate(heading, known);
    if (place?.series === STOP_TIME || (wanted && !wanted.some((one) => isWanted(place, one)))) return [];
    if (!place) {
      const problem = unknownName('series', heading, Object.keys(known));
      throw new InputError(`${source}: ${problem} Rename it, or name those to fit with --series.`);
    }
    const { series, component } = place;
    const name = component === undefined ? series : `${series}[${known[series].labels?.[component] ?? component}]`;
    // Of several records at one time the last counts, as it does in a run.
    const readings = [...new Map(read())].filter(([, value]) => !Number.isNaN(value)).sort(([a], [b]) => a - b);
    for (const [time, value] of readings) {
      checkTime(time, until, source);
      if (isDiverged([value])) {
        throw new InputError(`${source}: ${name} has diverged by time ${time}. Keep only the times before.`);
      }
    }
    const [times, values] = [0, 1].map((part) => readings.map((reading) => reading[part]));
    return readings.length > 0 ? [{ name, series, component, times, values }] : [];
  });
  const absent = wanted?.find((one) => !columns.some((column) => isWanted(column, one)));
  if (absent || columns.length === 0) {
    throw new InputError(
      `${source} has no values of ${absent?.name ?? 'any series'}. Give a column for each series that was observed, beside "time".`,
    );
  }
  const keys = columns.map(({ series, component = 0 }) => `${series}[${component}]`);
  const twice = keys.find((key, at) => keys.indexOf(key) < at);
  if (twice) throw new InputError(`${source} has two columns for ${twice}. Remove one.`);
  // In the scenario's order, so that the file's cannot change the fit.
  const rank = ({ series }: Column) => Object.keys(known).indexOf(series);
  return columns.sort((a, b) => rank(a) - rank(b) || (a.component ?? 0) - (b.component ?? 0));
}

/** By heading. A column is read only if it is wanted, so the others may hold anything. */
function readersOf(observed: Observed, known: Known): Map<string, () => Reading[]> {
  if (!(observed instanceof Table)) return gathered(cellsOf(observed));
  if (TIDY.every((name) => observed.columns.map(foldName).includes(name))) {
    const rows = timedRows(observed, ['component', 'value'], ['series']);
    return gathered(rows.map(({ time, numbers, texts }) => [texts[0].trim(), numbers[0] || 0, time, numbers[1]]));
  }
  return new Map(headingsOf(observed, known).map((heading) => [heading, () => readColumn(observed, heading)]));
}

function readColumn(table: Table, heading: string): Reading[] {
  const rows = timedRows(table, [heading]).filter(({ numbers }) => !Number.isNaN(numbers[0]));
  const seen = new Map<number, number>();
  return rows.map(({ time, numbers: [value], line }) => {
    if ((seen.get(time) ?? value) !== value) {
      throw new InputError(
        `${table.source}, line ${line}: "${heading}" already has another value at time ${time}. Give one history, with a row for each time.`,
      );
    }
    seen.set(time, value);
    return [time, value];
  });
}

type Cell = [series: string, component: number, ...Reading];

function cellsOf(observed: Exclude<Observed, Table>): Cell[] {
  const remedy = 'Give a table, a result, or { series: { NAME: { times, values } } }.';
  if (!observed?.series) throw new InputError(`There is nothing \`observed\` to fit. ${remedy}`);
  return Object.entries(observed.series).flatMap(([name, { times, values }]) => {
    if (
      !Array.isArray(times) ||
      times.length !== values?.length ||
      values.flat().some((one) => typeof one !== 'number')
    )
      throw new InputError(`The observed "${name}" needs a number, or a list of them, for each time. ${remedy}`);
    return values.flatMap((value, at) =>
      [value].flat().map((one, component): Cell => [name, component, times[at], one]),
    );
  });
}

function gathered(cells: readonly Cell[]): Map<string, () => Reading[]> {
  const lists = new Set(cells.flatMap(([series, component]) => (component > 0 ? [series] : [])));
  const readings = new Map<string, Reading[]>();
  for (const [series, component, ...reading] of cells) {
    const heading = lists.has(series) ? `${series}[${component}]` : series;
    if (!readings.get(heading)?.push(reading)) readings.set(heading, [reading]);
  }
  return new Map([...readings].map(([heading, all]) => [heading, () => all]));
}
