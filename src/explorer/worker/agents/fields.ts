import { extent } from '../../../charts/chart.ts';
import type { Roster } from '../../../kernel/agents/roster.ts';
import { type Labelled, splitComponent } from '../../../scenario/guide/names.ts';

export type Crowd = Roster<object>;

/** One thing that can be plotted of an agent: a top-level field, or an item of a list there. */
export interface Field {
  readonly name: string;
  readonly term: Labelled;
  /** Present if it takes only a few values. `read` then gives a position in this list. */
  readonly categories?: readonly string[];
  /** Whether it was seen to change in anyone. */
  readonly moves: boolean;
  /** Whether agents were seen to differ in it. */
  readonly varies: boolean;
  /** Whether only whole numbers were seen, and the guide gives no range. */
  readonly isWhole: boolean;
  /** The least and greatest seen in a first look at the run, unless the guide gives them. */
  readonly range: readonly [number, number];
  /** NaN where the agent has no such value. */
  read(agent: object): number;
  /** With further categories, while there is room, for values of these agents that the first look missed. */
  including?(agents: readonly object[]): Pick<Field, 'categories' | 'read'>;
}

type Value = number | boolean | string;

/** Each agent's values at one moment, by id and then by name. */
export type Census = Map<number, Map<string, Value>>;

export const FLAG = ['false', 'true'];

const MOST_ITEMS_OF_LIST = 12;
const MOST_NUMBERED_CATEGORIES = 6;
const MOST_NAMED_CATEGORIES = 12;

const isValue = (value: unknown): value is Value => ['number', 'boolean', 'string'].includes(typeof value);

/** The ids of at most `most` members. Whoever is among them stays so, until the population doubles. */
export function sampleOf(crowd: Crowd, most: number): number[] {
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(crowd.size / most)));
  // Fibonacci hashing of the ids, since a plain stride would alias with groups that are assigned round-robin.
  const isChosen = (id: number) => Math.imul(id, 0x9e3779b1) >>> 0 < 2 ** 32 / stride;
  return crowd.ids.filter((id) => isChosen(id) && crowd.agents[id] !== undefined);
}

function valuesOf(agent: object): Map<string, Value> {
  const pairs = Object.entries(agent).flatMap(([key, value]): [string, unknown][] => {
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return [[key, value]];
    const items: unknown[] = Array.prototype.slice.call(value, 0, MOST_ITEMS_OF_LIST);
    return items.map((item, index) => [`${key}[${index}]`, item]);
  });
  return new Map(pairs.filter((pair): pair is [string, Value] => isValue(pair[1])));
}

export const censusOf = (crowd: Crowd, most: number): Census =>
  new Map(sampleOf(crowd, most).map((id) => [id, valuesOf(crowd.agents[id] ?? {})]));

function reader(reference: string): (agent: object) => unknown {
  const { name, index } = splitComponent(reference);
  return index === undefined ? (agent) => Reflect.get(agent, name) : (agent) => Reflect.get(agent, name)?.[index];
}

/** The fields seen in a few censuses of one run, in order of declaration. */
export function fieldsIn(censuses: readonly Census[], termOf: (name: string) => Labelled): Field[] {
  const rows = censuses.flatMap((census) => [...census.values()]);
  const names = new Set<string>();
  for (const row of rows) for (const name of row.keys()) names.add(name);
  return [...names].flatMap((name): Field[] => {
    const seen = [...new Set(rows.flatMap((row) => row.get(name) ?? []))];
    const moves = censuses
      .slice(1)
      .some((census, earlier) =>
        [...census].some(([id, row]) => !Object.is(row.get(name), (censuses[earlier].get(id) ?? row).get(name))),
      );
    const varies = censuses.some((census) => new Set([...census.values()].map((row) => row.get(name))).size > 1);
    const term = termOf(name);
    // A guide's range says that this is a quantity, even if all that were seen happen to be whole.
    const isWhole = !term.range && seen.every(Number.isInteger);
    const field = { name, term, moves, varies, isWhole, range: term.range ?? extent(seen.map(Number)) };
    const get = reader(name);
    const asNumber = (agent: object) => Number(get(agent) ?? Number.NaN);
    if (seen.every((value) => typeof value === 'boolean')) return [{ ...field, categories: FLAG, read: asNumber }];
    if (term.categories) return [{ ...field, ...categorized([...Object.keys(term.categories), ...seen], get) }];
    // A whole number that moves may be a count that has only begun to grow.
    const isLabel = isWhole && varies && !moves && !term.unit && seen.length <= MOST_NUMBERED_CATEGORIES;
    if (!isLabel && !seen.some((value) => typeof value === 'string')) return [{ ...field, read: asNumber }];
    return seen.length > MOST_NAMED_CATEGORIES ? [] : [{ ...field, ...categorized(seen, get) }];
  });
}

function categorized(seen: readonly Value[], get: (agent: object) => unknown) {
  const textOf = (agent: object) => String(get(agent) ?? 'none');
  const inOrder = (texts: string[]) => [...new Set(texts)].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const known = inOrder(seen.map(String));
  const including = (agents: readonly object[]) => {
    const room = Math.max(known.length, MOST_NAMED_CATEGORIES);
    const categories = [...new Set([...known, ...inOrder(agents.map(textOf))])].slice(0, room);
    const positions = new Map(categories.map((text, position) => [text, position]));
    return { categories, read: (agent: object) => positions.get(textOf(agent)) ?? Number.NaN };
  };
  return { ...including([]), including };
}
