// A design made elsewhere: a table with a column for each parameter and a row for each point.

import {
  type Axis,
  checkVariations,
  findParam,
  resolutions,
  type Settings,
  type Variation,
} from '../analysis/ranges.ts';
import { foldName, normalizeLabel, truthOf } from '../data/cells.ts';
import { Table } from '../data/table.ts';
import { InputError, messageOf, unknownName } from '../kernel/errors.ts';
import { loadVariations, readTable } from '../node/inputs.ts';
import { type Param, table as tableParam } from '../scenario/param.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** A parameter's value in each row. It is undefined where the row's learner has no such setting. */
export interface Column {
  name: string;
  cells: unknown[];
}

/** Like `checkVariations`, with the table's columns as further axes. `params` may say how to read it. */
export async function checkPoints(
  scenario: Scenario,
  points: Table | string,
  vary: Record<string, Variation>,
  given: Settings,
): Promise<{ fixed: Settings; axes: (Axis | Column)[] }> {
  const { table, params } = await open(scenario, points, given);
  const nameOf = (heading: string, known: string[]) =>
    known.find((name) => name === heading) ?? known.find((name) => foldName(name) === foldName(heading));
  const owners = Object.keys(scenario.params);
  const spare = table.spareColumns();
  const headings = table.columns.filter((heading) => nameOf(heading, owners) || !spare.has(heading));
  const columns = new Map<string, Column>();
  function add(heading: string, column: Column): void {
    const { name } = column;
    const isGiven = [vary, params].some((others) => Object.hasOwn(others, name));
    if (isGiven || [...columns.values()].some((other) => other.name === name)) {
      const where = isGiven ? 'and is also set or varied' : 'twice';
      throw new InputError(`${name} is a column of ${table.source} ${where}. Give it once.`);
    }
    columns.set(heading, column);
  }

  for (const heading of headings) {
    const name = nameOf(heading, owners);
    if (name) add(heading, { name, cells: await cellsOf(scenario, table, heading, name, scenario.params[name]) });
  }
  // Which settings exist depends on the values of their owners.
  const owning = [...columns.values()].filter(({ name }) => scenario.params[name].settings);
  const distinct = Object.fromEntries(owning.map(({ name, cells }) => [name, [...new Set(cells)]]));
  const { fixed, axes } = checkVariations(scenario, { ...vary, ...distinct }, params);
  const known = [
    ...new Set(owners.flatMap((owner) => resolutions(scenario, owner, fixed, axes)).flatMap((one) => [...one.keys()])),
  ];
  for (const heading of headings.filter((one) => !columns.has(one))) {
    const name = nameOf(heading, known);
    if (!name)
      throw new InputError(
        `Each column of ${table.source} must be a parameter, so rename or remove any other. ${unknownName('parameter', heading, known)}`,
      );
    const owner = owning.find((column) => name.startsWith(`${column.name}.`));
    const isUsed = (row: number) =>
      !owner ||
      Object.hasOwn(scenario.params[owner.name].settings?.(owner.cells[row]) ?? {}, name.slice(owner.name.length + 1));
    add(heading, {
      name,
      cells: await cellsOf(scenario, table, heading, name, findParam(scenario, name, fixed, axes), isUsed),
    });
  }
  if (columns.size === 0 || table.size === 0) throw new InputError(`${table.source} holds no points. Give each a row.`);
  const varied = axes.filter(({ name }) => Object.hasOwn(vary, name));
  return { fixed, axes: [...varied, ...headings.map((heading) => columns.get(heading) as Column)] };
}

/** `points.header` and `points.sheet` say how to read the file, unless the scenario has a table of that name. */
async function open(scenario: Scenario, points: Table | string, given: Settings) {
  const file = typeof points === 'string' ? await readTable(points) : points;
  if (!(file instanceof Table)) throw new InputError('`points` must be a table, or the path of one.');
  if (scenario.params.points?.kind === 'table') return { table: file, params: given };
  const { reading } = Table.partsOf(file);
  const { 'points.header': header = reading.header, 'points.sheet': sheet = reading.sheet, ...params } = given;
  return { table: tableParam().toArgument?.(file, { header, sheet, missing: 'refuse' }, 'points') as Table, params };
}

async function cellsOf(
  scenario: Scenario,
  table: Table,
  heading: string,
  name: string,
  param: Param<unknown, unknown>,
  isUsed = (_row: number) => true,
): Promise<unknown[]> {
  const sheet = Table.partsOf(table).sheet();
  const column = table.columns.indexOf(table.column(heading));
  const texts = sheet.texts(column).map((text) => text.trim());
  const numbers = param.kind === 'real' || param.kind === 'count' ? sheet.numbers(column) : undefined;
  const inputs = numbers ?? ((await loadVariations(scenario, { [name]: texts })).vary[name] as unknown[]);
  return texts.map((text, row) => {
    if (!isUsed(row)) return undefined;
    const isGap = numbers ? Number.isNaN(numbers[row]) : text === '';
    if (isGap) throw sheet.refuse(column, row, `is not a ${numbers ? 'number' : 'value'}. Every point needs one.`);
    const option = param.options?.includes(text)
      ? text
      : param.options?.find((one) => normalizeLabel(one) === normalizeLabel(text));
    const input = param.kind === 'flag' ? (truthOf(text) ?? text) : (option ?? inputs[row]);
    try {
      return param.parse(input, name);
    } catch (error) {
      throw sheet.refuse(column, row, `is not allowed: ${messageOf(error)}`);
    }
  });
}
