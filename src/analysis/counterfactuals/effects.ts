import { InputError, unknownName } from '../../kernel/errors.ts';
import { mean } from '../../math/vectors.ts';
import { distanceBetween, type Fields, meanFields } from '../fields.ts';
import { type Branch, mapValues } from './fork.ts';

/** Which agents to compare, and on what. */
export interface Focus {
  /** Default: every population that has the fields named. */
  population?: string;
  /** A field of an agent's final state, which may hold a list or an object. Default: the whole state. */
  outcome?: string;
  /** A field whose value in the baseline makes subgroups. One with many numeric values makes four. */
  by?: string;
}

/** A group of agents in one pair of runs. */
export interface Tally {
  size: number;
  affected: number;
  distance: number;
  effects: Record<string, number>;
}

export interface PopulationTally extends Tally {
  unmatched: number;
  groups: Record<string, Tally>;
  /** Changed minus baseline, for each agent that was affected. */
  individual: Record<string, Record<string, number>>;
}

const MOST_GROUPS = 12;
const MOST_NAMED_GROUPS = 200;
const QUARTERS = ['lowest quarter', 'second quarter', 'third quarter', 'highest quarter'];

const isUnder = (path: string, field: string) => path === field || path.startsWith(`${field}.`);

/** The populations meant, as the baseline has them. */
export function populationsIn({ agents }: Branch, { population, outcome, by }: Focus): string[] {
  let names = Object.keys(agents);
  if (population !== undefined && !names.includes(population)) {
    throw new InputError(unknownName('population', population, names));
  }
  if (population !== undefined) names = [population];
  const pathsIn = (name: string) => {
    const paths = new Set<string>();
    for (const fields of Object.values(agents[name])) for (const path in fields) paths.add(path);
    return [...paths];
  };
  const keepThoseWith = (field: string, matches: (path: string) => boolean) => {
    const having = names.filter((name) => pathsIn(name).some(matches));
    if (having.length === 0) throw new InputError(unknownName('field', field, new Set(names.flatMap(pathsIn))));
    names = having;
  };
  if (outcome !== undefined) keepThoseWith(outcome, (path) => isUnder(path, outcome));
  if (by !== undefined) keepThoseWith(by, (path) => path === by);
  return names;
}

/** Splits agents into labelled lists of their positions. One run decides how, so that all seeds are grouped alike. */
export function grouping(states: Record<string, Fields>, by: string): (all: Fields[]) => [string, number[]][] {
  const distinct = new Set(Object.values(states).map((fields) => fields[by]));
  const isContinuous = distinct.size > MOST_GROUPS && [...distinct].every((value) => typeof value === 'number');
  if (!isContinuous && distinct.size > MOST_NAMED_GROUPS) {
    throw new InputError(
      `"${by}" has ${distinct.size} values, and the most for subgroups is ${MOST_NAMED_GROUPS}. Group by another field.`,
    );
  }
  return (all) => {
    const sorted = Float64Array.from(all, (fields) => Number(fields[by])).sort();
    const cuts = [1, 2, 3].map((quarter) => sorted[Math.ceil((quarter * sorted.length) / 4) - 1]);
    const groups = new Map<string, number[]>(isContinuous ? QUARTERS.map((label) => [label, []]) : []);
    for (const [index, { [by]: value }] of all.entries()) {
      const label = isContinuous ? QUARTERS[cuts.filter((cut) => Number(value) > cut).length] : String(value);
      groups.get(label)?.push(index) ?? groups.set(label, [index]);
    }
    const filled = [...groups].filter(([, members]) => members.length > 0);
    return isContinuous ? filled : filled.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  };
}

/** Individual effects, matching agents by identity. Those who end in only one of the runs are counted apart. */
export function tally(
  baseline: Record<string, Fields>,
  changed: Record<string, Fields>,
  outcome?: string,
  group?: ReturnType<typeof grouping>,
): PopulationTally {
  const ids = Object.keys(baseline).filter((id) => Object.hasOwn(changed, id));
  const pick = (fields: Fields) =>
    outcome === undefined
      ? fields
      : Object.fromEntries(Object.entries(fields).filter(([path]) => isUnder(path, outcome)));
  const pairs = ids.map((id) => {
    const [before, after] = [pick(baseline[id]), pick(changed[id])];
    const effects: Record<string, number> = {};
    for (const path in before) {
      if (typeof before[path] === 'string' || !(path in after)) continue;
      effects[path] = Object.is(before[path], after[path]) ? 0 : Number(after[path]) - Number(before[path]);
    }
    return { id, distance: distanceBetween(before, after), effects };
  });
  const isAffected = ({ distance }: { distance: number }) => distance !== 0;
  const sum = (members: typeof pairs): Tally => ({
    size: members.length,
    affected: members.filter(isAffected).length / members.length,
    distance: mean(members.map(({ distance }) => distance)),
    effects: meanFields(members.map(({ effects }) => effects)),
  });
  const groups = Object.fromEntries(group?.(ids.map((id) => baseline[id])) ?? []);
  return {
    ...sum(pairs),
    unmatched: Object.keys(baseline).length + Object.keys(changed).length - 2 * ids.length,
    groups: mapValues(groups, (members) => sum(members.map((index) => pairs[index]))),
    individual: Object.fromEntries(pairs.filter(isAffected).map(({ id, effects }) => [id, effects])),
  };
}
