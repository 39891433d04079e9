import { type Axis, applicable, checkVariations, MAX_RUNS, type Settings, type Variation } from '../analysis/ranges.ts';
import type { Table } from '../data/table.ts';
import { InputError } from '../kernel/errors.ts';
import { namedRandom } from '../kernel/random/keys.ts';
import { loadVariations } from '../node/inputs.ts';
import { choice, count } from '../scenario/param.ts';
import { seedParam, untilParam } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { type Column, checkPoints } from './points.ts';
import { type Sampling, samplerOf, samplings } from './sampling.ts';

export interface DesignOptions {
  /** The first varies slowest in the table. */
  vary?: Record<string, Variation>;
  /** How many points to draw from the ranges that have no count. */
  samples?: number | string;
  /** How to draw them: independently (default), as a Latin hypercube, or from Sobol's sequence. */
  design?: Sampling;
  /** In place of drawn points: a table, or its path, with a column for each parameter and a row for each point. */
  points?: Table | string;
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
  /** For each axis that is no part of the grid, its value at a sample. */
  private readonly samplers = new Map<string, (sample: number) => unknown>();

  private constructor(
    readonly scenario: Scenario,
    readonly fixed: Settings,
    readonly axes: readonly (Axis | Column)[],
    readonly sampling: Sampling,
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
    for (const axis of axes) {
      if ('cells' in axis) this.samplers.set(axis.name, (row) => axis.cells[row]);
      if ('low' in axis) this.samplers.set(axis.name, samplerOf(sampling, axis, this.samplers.size, { samples, seed }));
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
    const { fixed, axes: given } =
      options.points === undefined
        ? checkVariations(scenario, vary, params)
        : await checkPoints(scenario, options.points, vary, params);
    const axes = given.map((axis) =>
      'low' in axis && axis.low > axis.high ? { ...axis, low: axis.high, high: axis.low } : axis,
    );
    checkSamples(axes, options);
    const rows = axes.find((axis) => 'cells' in axis)?.cells.length;
    return new Design(
      scenario,
      fixed,
      axes,
      choice('random', samplings).parse(options.design ?? 'random', 'design'),
      countParam.parse(rows ?? options.samples ?? 1, '--samples'),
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
      } else params[axis.name] = this.samplers.get(axis.name)?.(node % this.samples);
    }
    return params;
  }

  /** Nodes that differ only in settings that do not apply are one point. Repeats would pass for replicates. */
  private isFirstOfItsKind(node: number): boolean {
    const params = this.paramsAtNode(node);
    const used = applicable(this.scenario, params);
    const isDrawn = this.axes.some((axis) => 'cells' in axis || ('low' in axis && axis.name in used));
    return (
      (isDrawn || node % this.samples === 0) &&
      this.axes.every((axis) => !('values' in axis) || axis.name in used || params[axis.name] === axis.values[0])
    );
  }
}

function checkSamples(axes: readonly (Axis | Column)[], { samples, design, points }: DesignOptions): void {
  const drawn = axes.find((axis) => 'low' in axis);
  if (points !== undefined && (drawn || samples !== undefined || design !== undefined)) {
    throw new InputError(
      '--points gives the points, so none are drawn. Leave out --samples, --design and any low:high.',
    );
  }
  if (drawn && samples === undefined) {
    const grid = `${drawn.name}=${drawn.low}:${drawn.high}:5`;
    throw new InputError(`Say how many values of ${drawn.name}: ${grid} for a grid, or --samples 100 for random ones.`);
  }
  if (!drawn && (samples ?? design) !== undefined) {
    const option = samples === undefined ? '--design' : '--samples';
    throw new InputError(`${option} needs a range to draw from, as in --vary name=low:high.`);
  }
}
