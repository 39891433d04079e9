import type { Estimate } from '../../math/statistics.ts';
import { evenlySpaced, mean, type Vector } from '../../math/vectors.ts';
import { type Stored, toStored } from '../../scenario/resolve.ts';
import { type Axis, valueAt } from '../ranges.ts';
import { meanOverSeeds, Possibilities } from '../series/intervals.ts';
import type { Ending, Objective } from '../series/objective.ts';
import { type StudyOptions, seedsOf } from '../study.ts';

/** Points are rounded to so many steps along each axis, which keeps the answer short enough to type. */
const STEPS = 10_000;

/** Runs points of the unit box. Those that stand for the same setting share their runs. */
export class Candidates {
  /** How many runs ended on no finite number. */
  ruledOut = 0;
  private readonly endings = new Map<string, Ending>();
  private readonly valuesBySetting = new Map<string, number[]>();
  private seedsUsed = 0;

  constructor(
    readonly objective: Objective,
    private readonly options: StudyOptions,
    private readonly sign: 1 | -1,
  ) {}

  get axes(): readonly Axis[] {
    return this.objective.box.axes;
  }

  /** Seeds that have not been handed out before. */
  freshSeeds(count: number): number[] {
    this.seedsUsed += count;
    return seedsOf(this.options, count, this.seedsUsed - count);
  }

  /** For each point, how it ends on each of the seeds. */
  async run(points: readonly Vector[], seeds: readonly number[]): Promise<Ending[][]> {
    const rows = points.map((point) => {
      const setting = this.keyOf(point);
      return seeds.map((seed) => ({ point: rounded(point), seed, setting, key: `${seed} ${setting}` }));
    });
    const looks = [...new Map(rows.flat().map((look) => [look.key, look])).values()].filter(
      ({ key }) => !this.endings.has(key),
    );
    for (const [at, found] of (await this.objective.endings(looks)).entries()) {
      // To rule out the runs that never stop would rule out the longest (this is the restricted mean survival time).
      const ending = { ...found, value: found.outlasted ?? found.value };
      const isNumber = Number.isFinite(ending.value);
      this.endings.set(looks[at].key, isNumber ? ending : { ...ending, value: Number.NaN });
      if (!isNumber) this.ruledOut++;
      const { setting } = looks[at];
      this.valuesBySetting.get(setting)?.push(ending.value) ?? this.valuesBySetting.set(setting, [ending.value]);
    }
    return rows.map((row) => row.map(({ key }) => this.endings.get(key) as Ending));
  }

  /** The same as costs: lower is better, and NaN rules a point out. */
  async costs(points: readonly Vector[], seeds: readonly number[]): Promise<number[][]> {
    return (await this.run(points, seeds)).map((row) => row.map(({ value }) => this.sign * value));
  }

  /** The mean of each list of endings, in the light of all runs so far. */
  meansOf(rows: readonly Ending[][]): Estimate[] {
    const possibilities = new Possibilities();
    for (const values of this.valuesBySetting.values()) possibilities.add(values);
    return rows.map((endings) => {
      const values = endings.map(({ value }) => value).filter((value) => !Number.isNaN(value));
      const found = meanOverSeeds(values, 0.95, possibilities.around(values[0]));
      return endings.some(({ outlasted }) => outlasted !== undefined) ? { ...found, high: Infinity } : found;
    });
  }

  /** In a run so far, on average. */
  get reactions(): number {
    return mean([...this.endings.values()].map(({ reactions }) => reactions));
  }

  /** The first of those that stand for each setting. */
  distinct(points: readonly Vector[]): Vector[] {
    const keys = points.map((point) => this.keyOf(point));
    const seen = new Set<string>();
    return points.filter((_, at) => !seen.has(keys[at]) && seen.add(keys[at]));
  }

  /** The varied parameters. A setting is left out if the learner chosen lacks it. */
  settingAt(point: Vector): Record<string, Stored> {
    const params = this.objective.box.paramsAt(rounded(point));
    return Object.fromEntries(
      this.axes.flatMap(({ name }) => (name in params ? [[name, toStored(params[name])]] : [])),
    );
  }

  private keyOf(point: Vector): string {
    const params = this.objective.box.paramsAt(rounded(point));
    // By position, since two functions or tables may go by one name.
    return this.axes
      .map((axis) => ('values' in axis ? axis.values.indexOf(params[axis.name]) : params[axis.name]))
      .join();
  }
}

export const rounded = (point: Vector): Vector => point.map((share) => Math.round(share * STEPS) / STEPS);

const MOST_WHOLE_LEVELS = 12;
const GRID = 8;

/** Shares that stand for every value of an axis, if it has few. */
export function allLevels(axis: Axis): number[] | undefined {
  if ('values' in axis) return axis.values.map((_, index) => (index + 0.5) / axis.values.length);
  if (!axis.whole || axis.high - axis.low >= MOST_WHOLE_LEVELS) return undefined;
  const shares = evenlySpaced(0, 1, 100 * MOST_WHOLE_LEVELS);
  return [...new Map(shares.map((share) => [valueAt(axis, share), share])).values()];
}

/** Points that differ from `point` along one axis, from end to end. */
export const lineThrough = (point: Vector, axes: readonly Axis[], index: number): Vector[] =>
  (allLevels(axes[index]) ?? evenlySpaced(0, 1, GRID)).map((share) => point.with(index, share));
