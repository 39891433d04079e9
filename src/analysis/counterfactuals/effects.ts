import { mapValues } from '../../kernel/copy.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import { mean } from '../../math/vectors.ts';
import { type Fields, meanFields } from '../fields.ts';
import type { Branch } from './fork.ts';
import { Differences, isUnder, type Outcomes } from './outcomes.ts';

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
  left: number;
  joined: number;
  effects: Record<string, number>;
  /** How many agents each of the effects is a mean of. */
  measured: Record<string, number>;
}

export interface PopulationTally extends Tally {
  groups: Record<string, Tally>;
  /** Changed minus baseline, for each agent that was affected. */
  individual: Record<string, Record<string, number>>;
}

const MOST_GROUPS = 12;
const MOST_NAMED_GROUPS = 200;
const QUARTERS = ['lowest quarter', 'second quarter', 'third quarter', 'highest quarter'];
const NO_VALUE = 'no value';

/** The populations meant, among those of any of these runs. */
export function populationsIn(branches: readonly Branch[], { population, outcome, by }: Focus): string[] {
  let names = [...new Set(branches.flatMap(({ agents }) => Object.keys(agents)))];
  if (population !== undefined && !names.includes(population)) {
    throw new InputError(unknownName('population', population, names));
  }
  if (population !== undefined) names = [population];
  const pathsIn = (name: string) => {
    const paths = new Set<string>();
    for (const { agents } of branches) {
      for (const fields of Object.values(agents[name] ?? {})) for (const path in fields) paths.add(path);
    }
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

const isMissing = (value: Fields[string] | undefined) => value === undefined || Number.isNaN(value);

/** Given the agents of a baseline, which set the bounds of any quarters, names the group of an agent. */
export type Grouping = (baseline: readonly Fields[]) => (agent: Fields) => string;

/** One seed decides how, so that all are grouped alike. */
export function grouping(agents: readonly Fields[], by: string): Grouping {
  const valuesOf = (some: readonly Fields[]) => some.map((fields) => fields[by]).filter((value) => !isMissing(value));
  const distinct = new Set(valuesOf(agents));
  const isContinuous = distinct.size > MOST_GROUPS && [...distinct].every((value) => typeof value === 'number');
  if (!isContinuous && distinct.size > MOST_NAMED_GROUPS) {
    throw new InputError(
      `"${by}" has ${distinct.size} values, and the most for subgroups is ${MOST_NAMED_GROUPS}. Group by another field.`,
    );
  }
  return (baseline) => {
    const sorted = Float64Array.from(isContinuous ? valuesOf(baseline) : [], Number).sort();
    const cuts = [1, 2, 3].map((quarter) => sorted[Math.ceil((quarter * sorted.length) / 4) - 1]);
    return ({ [by]: value }) => {
      if (isMissing(value)) return NO_VALUE;
      return isContinuous ? QUARTERS[cuts.filter((cut) => Number(value) > cut).length] : String(value);
    };
  };
}

const rank = (label: string) => [...QUARTERS, NO_VALUE].indexOf(label);
const inOrder = (a: string, b: string) => rank(a) - rank(b) || a.localeCompare(b, 'en', { numeric: true });

/** Individual effects, matching agents by identity. Whoever ends in only one of the runs is affected. */
export function tally(baseline: Outcomes, changed: Outcomes, outcome?: string, group?: Grouping): PopulationTally {
  const differences = new Differences(baseline, changed, outcome);
  const everyone = differences.identities().map((id) => ({
    id,
    present: Number(id in changed) - Number(id in baseline),
    ...differences.of(id),
  }));
  const isAffected = ({ distance }: { distance: number }) => distance !== 0;
  const sum = (members: typeof everyone): Tally => {
    const measured: Record<string, number> = {};
    for (const { effects } of members) for (const path in effects) measured[path] = (measured[path] ?? 0) + 1;
    return {
      size: members.length,
      affected: members.filter(isAffected).length / members.length,
      distance: mean(members.map(({ distance }) => distance)),
      left: members.filter(({ present }) => present < 0).length,
      joined: members.filter(({ present }) => present > 0).length,
      effects: meanFields(members.map(({ effects }) => effects)),
      measured,
    };
  };
  const groups = new Map<string, typeof everyone>();
  if (group) {
    const labelOf = group(Object.values(Object.keys(baseline).length > 0 ? baseline : changed));
    for (const agent of everyone) {
      const label = labelOf(baseline[agent.id] ?? changed[agent.id]);
      if (!groups.get(label)?.push(agent)) groups.set(label, [agent]);
    }
  }
  return {
    ...sum(everyone),
    groups: mapValues(Object.fromEntries([...groups].sort(([a], [b]) => inOrder(a, b))), sum),
    individual: Object.fromEntries(
      everyone.filter(isAffected).map(({ id, present, effects }) => [id, present === 0 ? effects : { present }]),
    ),
  };
}
