import type { Arbitrary } from 'fast-check';
import { InputError, unknownName } from '../kernel/errors.ts';
import type { Intervention } from '../scenario/interventions.ts';
import type { Inputs, Params, Values } from '../scenario/param.ts';
import { real } from '../scenario/param.ts';
import type { Result } from '../scenario/result.ts';
import type { Runner } from '../scenario/runner.ts';
import { isScenario, type Scenario } from '../scenario/scenario.ts';
import type { RunOptions } from '../scenario/simulation.ts';
import type { Expected, Measured } from './expectation.ts';
import { rarestParam } from './verdicts/coverage.ts';

export type Given = Record<string, Arbitrary<unknown>>;
export type NothingGiven = Record<never, never>;
type Drawn<G extends Given> = { [Name in keyof G]: G[Name] extends Arbitrary<infer T> ? T : never };

/** What a claim's functions receive: every parameter of the scenario, and whatever else was drawn. */
export type CaseValues<P extends Params, G extends Given> = NoInfer<Omit<Values<P>, keyof G> & Drawn<G>>;

/** A value, or a function that finds it from those of the case. */
export type PerCase<T, From> = T | ((params: From) => T);

export const inCase = <T, From>(value: PerCase<T, From>, params: From): T =>
  typeof value === 'function' ? (value as (params: From) => T)(params) : value;

/** A stated range bounds every component of a measure, so a share is measured along it. */
export function alongRange<From>(
  range: PerCase<readonly [number, number], From> | undefined,
  share: number,
  params: From,
): number {
  const [low, high] = inCase(range, params) ?? [0, 1];
  return low * (1 - share) + high * share;
}

/** A run that a claim weighs against the case's own. */
export interface Rival extends Pick<RunOptions, 'params' | 'until' | 'interventions'> {
  /** If the rival is a model, which its interventions deploy: the model that it challenges. */
  insteadOf?: readonly number[];
}

/** What an experiment works with, for one seed of one case. */
export interface Bench<P extends Params = Params> {
  readonly scenario: Scenario<P>;
  readonly seed: number;
  readonly runner: Runner;
  /** The case's run, seed included, as options for an analysis. */
  readonly inputs: RunOptions<P>;
  /** The case's run, with any changes. Runs share this seed, and so their random numbers, unless given another. */
  run(changes?: RunOptions<P>): Promise<Result>;
  /** Tells a display which rival a component of the measure stands for. */
  onRival?(component: number, rival: Rival): void;
}

/** The runs that a claim speaks of. */
export interface Setting<P extends Params, G extends Given> {
  scenario: Scenario<P>;
  /** Values to draw. Those named after parameters set them. */
  given?: G;
  /** Fixes other parameters. As a function it may compute them from drawn values that are not parameters. */
  params?: PerCase<NoInfer<Inputs<P>>, CaseValues<P, G>>;
  where?(params: CaseValues<P, G>): boolean;
  until?: PerCase<number, CaseValues<P, G>>;
  interventions?: PerCase<readonly Intervention[], CaseValues<P, G>>;
  /** Lets the measure read agents' final states. */
  outcomes?: boolean;
  /** Bounds that the measure never leaves. They earn a guarantee that holds for any distribution. */
  range?: PerCase<readonly [number, number], CaseValues<P, G>>;
  /** The expectation must be met on every run, not only on average. */
  exact?: boolean;
  /** The most seeds to spend on a case, beyond what `rarest` needs; if `exact`, the number to try. */
  replicates?: number;
  /** The rarest regime to look for, as a share of runs. Default 0.01, which takes 460 runs over all cases. */
  rarest?: number;
  /** The share of its usual runs that the search for bad cases gets. Default 1, or 0.1 for a form that searches itself. */
  searchEffort?: number;
}

/** What every form of claim takes. */
export interface Statement<P extends Params, G extends Given> extends Setting<P, G> {
  name: string;
  /** Marks a statement known to be false: checking it succeeds only if it is refuted. */
  expected?: 'holds' | 'refuted';
  /** Why the claim cannot notice broken agents, for `breakAgents` to show. */
  blindBecause?: string;
}

/** One number, or list, for each seed: read from a run, or found by an experiment of several runs or an analysis. */
export type Measuring<P extends Params, G extends Given> =
  | { measure(result: Result, params: CaseValues<P, G>): Measured; experiment?: undefined }
  | { experiment(params: CaseValues<P, G>, bench: Bench<NoInfer<P>>): Promise<Measured>; measure?: undefined };

export interface Expecting<P extends Params, G extends Given> {
  /** Speaks of the measure's expected value over seeds. */
  expect: PerCase<Expected, CaseValues<P, G>>;
  /** For charts to draw: the series whose final value `expect` predicts, or a series with a prediction of its own. */
  predicts?: string | { series: string; expect: PerCase<Expected, CaseValues<P, G>> };
}

type Definition<P extends Params, G extends Given> = Statement<P, G> & Measuring<P, G> & Expecting<P, G>;

/** Claims of any scenario go in one list, so only `scenario` keeps its type. */
export type Claim<P extends Params = Params> = Definition<Params, Given> & { readonly scenario: Scenario<P> };

const FIELDS = [
  ...['name', 'scenario', 'given', 'params', 'where', 'until', 'interventions', 'outcomes', 'range', 'exact'],
  ...['replicates', 'rarest', 'searchEffort', 'expected', 'blindBecause'],
  ...['measure', 'experiment', 'expect', 'predicts'],
];

const claims = new WeakSet<object>();

export const isClaim = (value: unknown): value is Claim => claims.has(value as object);

/** A statement about a scenario, for `check` to try to break. */
export function claim<P extends Params, G extends Given = NothingGiven>(definition: Definition<P, G>): Claim<P> {
  const made = { ...definition } as unknown as Claim<P>;
  if (typeof made.name !== 'string' || made.name === '') throw new InputError('A claim needs a `name`.');
  const fault = faultIn(made);
  if (fault) throw new InputError(`Claim "${made.name}": ${fault}`);
  if (made.rarest !== undefined) rarestParam.parse(made.rarest, `Claim "${made.name}": \`rarest\``);
  real(1, { min: 0, max: 100 }).parse(made.searchEffort ?? 1, `Claim "${made.name}": \`searchEffort\``);
  claims.add(made);
  return made;
}

function faultIn(made: Claim): string | undefined {
  const { scenario, given = {}, params, replicates = 1, expected = 'holds' } = made;
  const stray = Object.keys(made).find((field) => !FIELDS.includes(field));
  if (stray) return unknownName('field', stray, FIELDS);
  if (!isScenario(scenario)) return '`scenario` must be a scenario itself, not its name.';
  if (!made.measure === !made.experiment)
    return 'Give either `measure(result, params)` or `experiment(params, bench)`.';
  if (!made.expect) return 'Say what to `expect`, as in `expect: () => near(1, { within: 0.1 })`.';
  if (!Number.isInteger(replicates) || replicates < 1) return `\`replicates\` must be 1 or more, but is ${replicates}.`;
  if (expected !== 'holds' && expected !== 'refuted') return unknownName('verdict', expected, ['holds', 'refuted']);
  // Otherwise a drawn value that is no parameter could not reach a run, and is surely a slip.
  const computesInputs = [params, made.until, made.interventions, made.experiment].some((f) => typeof f === 'function');
  for (const [name, arbitrary] of Object.entries(given)) {
    if (typeof arbitrary?.generate !== 'function') {
      return `given.${name} must be a range, such as between(0, 1). A fixed value goes in \`params\`.`;
    }
    if (typeof params === 'object' && name in params) return `${name} is in both \`given\` and \`params\`. Keep one.`;
    if (!computesInputs && !setsParameter(scenario, name)) {
      return `${unknownName('parameter', name, Object.keys(scenario.params))} To draw something else, make \`params\` a function of it.`;
    }
  }
  return undefined;
}

/** The error, with the claim's name in its message if the claim's own input is at fault. */
export const naming = ({ name }: Claim, error: unknown): unknown =>
  error instanceof InputError ? new InputError(`Claim "${name}": ${error.message}`, { cause: error }) : error;

/** Settings such as `learner.step` count too. */
export const setsParameter = (scenario: Scenario, name: string): boolean =>
  Object.hasOwn(scenario.params, name.split('.')[0]);

/** The fields of a claim in which `values` replace whatever it drew or fixed under their names. */
export function fixing(original: Claim, values: Record<string, unknown>): Pick<Claim, 'given' | 'params'> {
  const { scenario, given = {} } = original;
  const params = Object.entries(values).filter(([name]) => setsParameter(scenario, name) || !(name in given));
  return {
    given: Object.fromEntries(Object.entries(given).filter(([name]) => !(name in values))),
    params: (drawn) => ({ ...inCase(original.params, { ...drawn, ...values }), ...Object.fromEntries(params) }),
  };
}

interface ControlChanges<P extends Params> {
  /** A broken variant of the scenario, as made by `extend`. */
  scenario?: Scenario<P>;
  /** These replace what the claim fixes or draws. */
  params?: NoInfer<Inputs<P>>;
  until?: number;
}

/** The same claim where it ought to fail, to show that it can. `how` completes its name, as in "if nobody notices". */
export function control<P extends Params, Broken extends Params = P>(
  original: Claim<P>,
  how: string,
  { params = {}, ...changes }: ControlChanges<Broken>,
): Claim {
  return claim<Params, Given>({
    ...original,
    ...changes,
    name: `${original.name}, ${how}`,
    expected: 'refuted',
    ...fixing(original, params),
  } as Claim);
}
