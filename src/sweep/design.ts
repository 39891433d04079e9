import {
  type Axis,
  applicable,
  checkVariations,
  MAX_RUNS,
  numberAt,
  type Settings,
  type Variation,
} from '../analysis/ranges.ts';
import { InputError } from '../kernel/errors.ts';
import { namedRandom } from '../kernel/random/keys.ts';
import { loadVariations } from '../node/inputs.ts';
import { count } from '../scenario/param.ts';
import { seedParam, untilParam } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';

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

const countParam = count(1, { max: MAX_RUNS });
/** Seeds fit in 32-bit signed integers, so that R reads them exactly. */
const SEEDS = 2 ** 31 - 1;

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
    const { vary, params } = await loadVariations(scenario, options.vary, options.params);
    const { fixed, axes: given } = checkVariations(scenario, vary, params);
    const axes = given.map((axis) =>
      'low' in axis && axis.low > axis.high ? { ...axis, low: axis.high, high: axis.low } : axis,
    );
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
    return applicable(this.scenario, this.paramsAtNode(this.distinctNodes?.[point] ?? point));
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
      const { name, low, high, whole, log } = axis;
      const random = namedRandom(this.seed, 'sample', name, String(node % this.samples));
      params[name] = whole && !log ? low + random.index(high - low + 1) : numberAt(axis, random.uniform());
    }
    return params;
  }

  /** Nodes that differ only in settings that do not apply are one point. Repeats would pass for replicates. */
  private isFirstOfItsKind(node: number): boolean {
    const params = this.paramsAtNode(node);
    const used = applicable(this.scenario, params);
    const isDrawn = this.axes.some((axis) => 'low' in axis && axis.name in used);
    return (
      (isDrawn || node % this.samples === 0) &&
      this.axes.every((axis) => 'low' in axis || axis.name in used || params[axis.name] === axis.values[0])
    );
  }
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
