import { InputError, unknownName } from '../kernel/errors.ts';
import { namedRandom } from '../kernel/random/keys.ts';
import { loadParams, namesFile } from '../node/inputs.ts';
import { count, type Param, real } from '../scenario/param.ts';
import { resolveParams, seedParam, untilParam } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** With a `count`, evenly spaced values that include both ends. Without, a range to draw from. */
export interface Range {
  low: number;
  high: number;
  count?: number;
}

/** Values, a range, or text as `--vary` takes it. */
export type Variation = readonly unknown[] | Range | string;

export interface DesignOptions {
  /** The first varies slowest in the table. */
  vary?: Record<string, Variation>;
  /** How many points to draw from the ranges that have no count. */
  samples?: number | string;
  /** Default 1. */
  replicates?: number | string;
  /** The parameters that stay fixed. */
  params?: Record<string, unknown>;
  seed?: number;
  until?: number;
}

export type Axis = { name: string; values: unknown[] } | { name: string; low: number; high: number; whole: boolean };

type Settings = Record<string, unknown>;

const MAX_RUNS = 10_000_000;
const countParam = count(1, { max: MAX_RUNS });
/** Seeds fit in 32-bit signed integers, so that R reads them exactly. */
const SEEDS = 2 ** 31 - 1;

/** Interpolates and rounds away floating-point error, so that a third of the way from 0 to 0.9 is 0.3. */
function between(low: number, high: number, fraction: number): number {
  if (fraction === 0 || fraction === 1) return fraction === 0 ? low : high;
  const digits = 12 - Math.floor(Math.log10(Math.abs(high - low)));
  return Number((low + (high - low) * fraction).toFixed(Math.max(0, Math.min(100, digits)))) + 0;
}

/** Which runs a sweep is made of. Points and seeds are computed on demand, so a large design takes no memory. */
export class Design {
  readonly points: number;
  /** Where the grid would repeat a point, the nodes that do not. */
  private readonly distinctNodes?: Uint32Array;
  private readonly firstSeed: number;

  private constructor(
    readonly scenario: Scenario,
    readonly fixed: Settings,
    readonly axes: readonly Axis[],
    readonly samples: number,
    readonly replicates: number,
    readonly seed: number,
    readonly until: number,
  ) {
    const nodes = axes.reduce((product, axis) => product * ('values' in axis ? axis.values.length : 1), samples);
    if (nodes * replicates > MAX_RUNS) {
      const [asked, most] = [nodes * replicates, MAX_RUNS].map((number) => number.toLocaleString('en'));
      throw new InputError(`That is ${asked} runs, over the limit of ${most}. Try a random design, with --samples.`);
    }
    const mayRepeat = axes.some(({ name }) => axes.some((owner) => name.startsWith(`${owner.name}.`)));
    this.distinctNodes = mayRepeat
      ? new Uint32Array(nodes).map((_, node) => node).filter((node) => this.isFirstOfItsKind(node))
      : undefined;
    this.points = this.distinctNodes?.length ?? nodes;
    this.firstSeed = namedRandom(seed, 'replicates').index(SEEDS);
  }

  /** Loads the files that values name, and checks every value. */
  static async of(scenario: Scenario, options: DesignOptions): Promise<Design> {
    const fixed: Settings = {};
    for (const [name, value] of Object.entries(options.params ?? {})) fixed[name] = await load(scenario, name, value);
    const axes: Axis[] = [];
    // Settings come last, since which ones exist depends on the values of their owners.
    const varied = Object.keys(options.vary ?? {});
    for (const name of varied.toSorted((a, b) => Number(a.includes('.')) - Number(b.includes('.')))) {
      if (Object.hasOwn(fixed, name)) throw new InputError(`${name} is both set and varied. Do one or the other.`);
      axes.push(await axisOf(scenario, name, findParam(scenario, name, fixed, axes), options.vary?.[name] ?? []));
    }
    axes.sort((a, b) => varied.indexOf(a.name) - varied.indexOf(b.name));
    for (const [name, value] of Object.entries(fixed)) {
      fixed[name] = findParam(scenario, name, fixed, axes).parse(value, name);
    }
    checkSamples(axes, options.samples);
    return new Design(
      scenario,
      fixed,
      axes,
      countParam.parse(options.samples ?? 1, '--samples'),
      countParam.parse(options.replicates ?? 1, '--replicates'),
      seedParam.parse(options.seed ?? seedParam.default, '--seed'),
      untilParam.parse(options.until ?? scenario.until, '--until'),
    );
  }

  /** Distinct for each replicate, and the same at every point, which gives the points common random numbers. */
  seedOf(replicate: number): number {
    return (this.firstSeed + replicate) % SEEDS;
  }

  paramsAt(point: number): Settings {
    return this.applicable(this.paramsAtNode(this.distinctNodes?.[point] ?? point));
  }

  private paramsAtNode(node: number): Settings {
    const params = { ...this.fixed };
    let rest = Math.floor(node / this.samples);
    for (const axis of this.axes.toReversed()) {
      if ('values' in axis) {
        params[axis.name] = axis.values[rest % axis.values.length];
        rest = Math.floor(rest / axis.values.length);
        continue;
      }
      const { name, low, high, whole } = axis;
      const random = namedRandom(this.seed, 'sample', name, String(node % this.samples));
      params[name] = whole ? low + random.index(high - low + 1) : between(low, high, random.uniform());
    }
    return params;
  }

  /** Nodes that differ only in settings that do not apply are one point. Repeats would pass for replicates. */
  private isFirstOfItsKind(node: number): boolean {
    const params = this.paramsAtNode(node);
    const used = this.applicable(params);
    const isDrawn = this.axes.some((axis) => 'low' in axis && axis.name in used);
    return (
      (isDrawn || node % this.samples === 0) &&
      this.axes.every((axis) => 'low' in axis || axis.name in used || params[axis.name] === axis.values[0])
    );
  }

  /** A setting is left out where its owner lacks it, as `learner.step` is for a learner without steps. */
  private applicable(params: Settings): Settings {
    if (!Object.keys(params).some((name) => name.includes('.'))) return params;
    const known = resolveParams(this.scenario.params, ownersIn(params));
    return Object.fromEntries(Object.entries(params).filter(([name]) => known.has(name)));
  }
}

const ownersIn = (params: Settings) =>
  Object.fromEntries(Object.entries(params).filter(([name]) => !name.includes('.')));

const load = async (scenario: Scenario, name: string, value: unknown) =>
  namesFile(scenario.params[name], value) ? (await loadParams(scenario, { [name]: value }))[name] : value;

/** The declaration of a parameter or setting. A setting that several learners have must suit them all. */
function findParam(scenario: Scenario, name: string, fixed: Settings, axes: readonly Axis[]): Param {
  const owner = axes.find((axis) => name.startsWith(`${axis.name}.`));
  const choices = owner && 'values' in owner ? owner.values.map((value) => ({ [owner.name]: value })) : [{}];
  const known = choices.map((choice) => resolveParams(scenario.params, { ...ownersIn(fixed), ...choice }));
  const found = known.flatMap((resolved) => resolved.get(name)?.param ?? []);
  if (found.length > 0) {
    return { ...found[0], parse: (input, label) => found.map((param) => param.parse(input, label))[0] };
  }
  throw new InputError(unknownName('parameter', name, new Set(known.flatMap((resolved) => [...resolved.keys()]))));
}

function checkSamples(axes: readonly Axis[], samples: unknown): void {
  const drawn = axes.find((axis) => 'low' in axis);
  if (drawn && samples === undefined) {
    const grid = `${drawn.name}=${drawn.low}:${drawn.high}:5`;
    throw new InputError(`Say how many values of ${drawn.name}: ${grid} for a grid, or --samples 100 for random ones.`);
  }
  if (!drawn && samples !== undefined) {
    throw new InputError('--samples needs a range to draw from, as in --vary name=low:high.');
  }
}

async function axisOf(scenario: Scenario, name: string, param: Param, given: Variation): Promise<Axis> {
  const variation = typeof given === 'string' ? parseVariation(name, param, given) : given;
  if ('low' in variation) {
    if (!isNumeric(param)) throw new InputError(`${name} is not a number, so it has no range. List its values.`);
    const [low, high] = [variation.low, variation.high].map((end) => param.parse(end, name) as number);
    if (low === high) throw new InputError(`The range of ${name} starts and ends at ${low}. Fix it with --set.`);
    if (variation.count === undefined) {
      return { name, low: Math.min(low, high), high: Math.max(low, high), whole: param.kind === 'count' };
    }
    const length = count(2, { min: 2, max: MAX_RUNS }).parse(variation.count, `The count in ${name}=low:high:count`);
    const spaced = Array.from({ length }, (_, index) => between(low, high, index / (length - 1)));
    return axisOf(scenario, name, param, param.kind === 'count' ? spaced.map(Math.round) : spaced);
  }
  if (variation.length === 0) throw new InputError(`${name} is varied over no values. List some, as in ${name}=a,b,c.`);
  const values: unknown[] = [];
  const seen = new Set<unknown>();
  for (const input of variation) {
    const value = param.parse(await load(scenario, name, input), name);
    const key = Array.isArray(value) ? JSON.stringify(value) : namesFile(param, input) ? input : value;
    if (seen.has(key)) throw new InputError(`${name} takes the value ${input} twice. For repeats, use --replicates.`);
    seen.add(key);
    values.push(value);
  }
  return { name, values };
}

const isNumeric = ({ kind }: Param) => kind === 'real' || kind === 'count';

function parseVariation(name: string, param: Param, text: string): string[] | Range {
  const split = (separator: string) => text.split(separator).map((part) => part.trim());
  if (isNumeric(param) && text.includes(':')) {
    const parts = split(':').map((part) => real(0).parse(part, `Each part of ${name}=low:high:count`));
    if (parts.length > 3) throw new InputError(`Write the range of ${name} as low:high:count, not ${text}.`);
    return { low: parts[0], high: parts[1], count: parts[2] };
  }
  if (text.includes(';')) return split(';');
  if ((param.kind === 'reals' || param.kind === 'texts') && text.includes(',')) {
    throw new InputError(`${name} is a list. Put semicolons between the lists to try, as in --vary '${name}=1,2;3,4'.`);
  }
  return text.trim() === '' ? [] : split(',');
}
