import { Arbitrary, type Random, Stream, sample, Value } from 'fast-check';
import { copy, isPlainObject, mapValues } from '../../kernel/copy.ts';
import type { Params } from '../../scenario/param.ts';
import { resolveParams } from '../../scenario/resolve.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { type Given, inCase, type Setting, setsParameter } from '../claim.ts';
import { Span } from './ranges.ts';

type AnySetting = Setting<Params, Given>;
export type Named = Record<string, unknown>;

/** Drawn values, each with what fast-check needs to shrink it. */
export type Draw = Record<string, Value<unknown>>;

/** Draws are cheap beside runs, so plenty are made: for `where` to filter, and to judge their spread. */
const DRAWS_PER_CASE = 20;
const FEWEST_DRAWS = 1_000;
/** A range is lopsided if its typical value is this much smaller than its largest. */
const LOPSIDED = 1e-4;

export const drawnIn = (draw: Draw): Named => mapValues(draw, ({ value }) => value);

const identities = new WeakMap<object, number>();
let identitiesGiven = 0;

/** Equal only for the very same case. Two closures may have one text, so whatever is not plain data is told by identity. */
export const identityOf = (drawn: unknown): string =>
  JSON.stringify(drawn, function (this: Named, name) {
    const value = this[name];
    if (Array.isArray(value) || isPlainObject(value) || value === null) return value;
    if (typeof value !== 'object' && typeof value !== 'function') return `${typeof value} ${String(value)}`;
    if (!identities.has(value)) identities.set(value, identitiesGiven++);
    return identities.get(value);
  });

/** A case as text, the same in every process: for people, and to key its seeds. */
export const keyOf = (drawn: unknown): string =>
  JSON.stringify(drawn, (_, value) => (typeof value === 'function' || typeof value === 'bigint' ? `${value}` : value));

/** fast-check's `sample` drops the shrinking contexts, unless they are part of the value. */
class Draws extends Arbitrary<Draw> {
  constructor(private readonly given: Given) {
    super();
  }

  generate(random: Random): Value<Draw> {
    const draw = mapValues(this.given, (arbitrary) => arbitrary.generate(random, undefined));
    return new Value(draw, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Draw {
    return false;
  }

  shrink(): Stream<Value<Draw>> {
    return Stream.nil();
  }
}

function unchecked({ scenario, params }: AnySetting, drawn: Named): { inputs: Named; values: Named } {
  // A claim's functions get copies, since one that sorts a drawn list must not change the case.
  const known = copy({ ...mapValues(scenario.params, (param) => param.default), ...drawn });
  const drawnParams = Object.entries(drawn).filter(([name]) => setsParameter(scenario, name));
  const inputs = { ...Object.fromEntries(drawnParams), ...inCase(params, known) };
  return { inputs, values: { ...known, ...copy(inputs) } };
}

/** The run that drawn values stand for, and the values that the claim's functions receive. */
export function caseOf(setting: AnySetting, drawn: Named): { options: RunOptions; values: Named } {
  const { inputs } = unchecked(setting, drawn);
  const resolved = Object.fromEntries(resolveParams(setting.scenario.params, inputs));
  const values = { ...drawn, ...mapValues(resolved, ({ value }) => value) };
  const { until, interventions, outcomes } = setting;
  return {
    options: {
      params: inputs,
      until: inCase(until, copy(values)),
      interventions: inCase(interventions, copy(values)),
      outcomes,
    },
    values,
  };
}

export const isAllowed = (setting: AnySetting, draw: Draw) =>
  setting.where?.(unchecked(setting, drawnIn(draw)).values) ?? true;

/** Cases at the landmarks of the ranges: all low ends, all high ends, further options, then low and high by turns. */
function landmarkDraws(given: Given, draws: Draw[], count: number): Draw[] {
  const lengths = Object.values(given).map((arbitrary) => (arbitrary instanceof Span ? arbitrary.landmarks.length : 0));
  const staggers = count > 4 ? [0, 1] : [0];
  const rounds = Array.from({ length: Math.max(0, ...lengths) }, (_, round) => round);
  return staggers.flatMap((stagger) =>
    rounds.map((round) =>
      mapValues(given, (arbitrary, name, at) =>
        arbitrary instanceof Span
          ? new Value(arbitrary.landmarks[(round + stagger * at) % lengths[at]], undefined)
          : draws[round % draws.length][name],
      ),
    ),
  );
}

const numbersIn = (value: unknown): number[] =>
  typeof value === 'number' ? [value] : typeof value === 'object' ? Object.values(value ?? {}).flatMap(numbersIn) : [];

function isLopsided(values: unknown[]): boolean {
  const sizes = numbersIn(values)
    .map(Math.abs)
    .filter((size) => size > 0 && size < Infinity)
    .sort((a, b) => a - b);
  return sizes[sizes.length >> 1] < LOPSIDED * sizes[sizes.length - 1];
}

/** Up to `count` different cases that pass `where`, and the names whose draws huddle near 0, as fc.double's do. */
export function drawCases(setting: AnySetting, count: number, seed: number): { draws: Draw[]; lopsided: string[] } {
  const { given = {} } = setting;
  const numRuns = Object.keys(given).length === 0 ? 1 : Math.max(FEWEST_DRAWS, DRAWS_PER_CASE * count);
  const random = sample(new Draws(given), { seed, numRuns });
  const allowed = [...landmarkDraws(given, random, count), ...random].filter((draw) => isAllowed(setting, draw));
  const distinct = new Map(allowed.map((draw) => [identityOf(drawnIn(draw)), draw]));
  const lopsided = Object.keys(given).filter(
    (name) => !(given[name] instanceof Span) && isLopsided(allowed.map((draw) => draw[name].value)),
  );
  return { draws: [...distinct.values()].slice(0, count), lopsided };
}

/** Simplifies one value at a time for as long as the case still `fails`, trying at most `attempts` others. */
export async function shrink(
  setting: AnySetting,
  draw: Draw,
  attempts: number,
  fails: (drawn: Named) => Promise<boolean>,
): Promise<Draw> {
  const ranges = Object.entries(setting.given ?? {});
  let simplest = draw;
  for (const [name, arbitrary] of ranges) {
    let left = Math.ceil(attempts / ranges.length);
    const simpler = () => arbitrary.shrink(simplest[name].value, simplest[name].context);
    for (let options = simpler(); left > 0; left--) {
      const { done, value } = options.next();
      if (done) break;
      const candidate = { ...simplest, [name]: value };
      if (!isAllowed(setting, candidate) || !(await fails(drawnIn(candidate)))) continue;
      simplest = candidate;
      options = simpler();
    }
  }
  return simplest;
}

/** The least, middle and greatest of the numbers drawn under one name. */
export interface Spread {
  least: number;
  median: number;
  greatest: number;
}

export function spreadOf(cases: readonly Named[]): Record<string, Spread> {
  const spreads = Object.keys(cases[0] ?? {}).flatMap((name) => {
    const sorted = numbersIn(cases.map((drawn) => drawn[name])).sort((a, b) => a - b);
    const spread = { least: sorted[0], median: sorted[sorted.length >> 1], greatest: sorted[sorted.length - 1] };
    return sorted.length > 0 ? [[name, spread]] : [];
  });
  return Object.fromEntries(spreads);
}

/** For each name under which no numbers were drawn, how many different values were. */
export const optionsIn = (cases: readonly Named[]): Record<string, number> =>
  Object.fromEntries(
    Object.keys(cases[0] ?? {})
      .filter((name) => numbersIn(cases.map((drawn) => drawn[name])).length === 0)
      .map((name) => [name, new Set(cases.map((drawn) => identityOf(drawn[name]))).size]),
  );
