// Finds every region of the box whose runs come near the data: the shared search, and then Levenberg–Marquardt
// descents from its winner and from good points far apart. All use one seed, which makes the misfit smooth.

import { byValue, type Draws, searchBox } from '../../../../math/search.ts';
import { indexOfLargest, meanSquare } from '../../../../math/statistics.ts';
import { addScaled, distance, dot, mean, type Vector } from '../../../../math/vectors.ts';
import { along, byCell, type Data, quantile, roundingVariance, type Simulate } from '../history.ts';
import { descend, type End } from './descent.ts';

/** Where a descent ended. `value` is its misfit. */
export interface Start extends End {
  readonly history: Vector;
}

/** A descent that is bound for a point this near an earlier start has found nothing new. */
const SAME_PLACE = 0.04;
/** A squared slope below this share of the misfit counts as none. */
const FLAT = 1e-6;
const REPEATS = 8;

export class StartSearch {
  /** Every run so far, by its point. */
  private readonly tried = new Map<string, Promise<{ point: Vector; history: Vector | undefined }>>();
  /** Put the tracks on one scale. They are set by the first runs. */
  private weights: Vector | undefined;

  constructor(
    private readonly data: Data,
    private readonly simulate: Simulate,
    private readonly seed: number,
    /** For each parameter, the least move that changes it. */
    private readonly grains: Vector,
  ) {}

  /** The weighted sum of squared differences. */
  misfit(history: Vector | undefined, target = this.data.history): number {
    const gaps = history && this.gaps(history, target);
    return gaps ? dot(gaps, gaps) : Infinity;
  }

  /** The misfit that rounding alone would cause. */
  get leastMisfit(): number {
    const errors = byCell(this.data, (track) => Math.sqrt(roundingVariance(track)));
    return this.misfit(addScaled(this.data.history, errors, 1));
  }

  /** The mean misfit of new runs at a start, with rounding and stated errors. */
  async usualMisfit({ point, history }: Start): Promise<number> {
    const runs = await this.simulate(Array.from({ length: REPEATS }, () => point));
    return this.errorMisfit + mean(runs.map((one) => this.misfit(one ?? history)));
  }

  /** The mean misfit between two runs at the same point of a cloud, with rounding and stated errors. */
  async noiseIn(cloud: readonly Vector[]): Promise<number> {
    const points = cloud.slice(0, REPEATS);
    const [first, second] = [await this.simulate(points), await this.simulate(points)];
    return this.errorMisfit + mean(first.map((one, at) => (one && second[at] ? this.misfit(one, second[at]) : 0)));
  }

  /** Whether no parameter has any effect at a start, so that its descent had nothing to follow. */
  isFlat({ slopes, value }: Start): boolean {
    return slopes.every((slope) => dot(slope, slope) < FLAT * value);
  }

  /** The best first. Empty if every run diverged. */
  async starts(effort: number, random: Draws): Promise<Start[]> {
    const dimension = this.grains.length;
    const measure = async (points: readonly Vector[]) => (await this.run(points)).map((one) => this.misfit(one));
    const budget = Math.ceil(effort * 24 * Math.max(2, dimension));
    const [winner] = await searchBox(measure, { dimension, budget, random });
    if (!winner) return [];
    // Descents run side by side, so the order in which they ran must not matter.
    const runs = await Promise.all([...this.tried].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, run]) => run));
    const ranked = runs
      .map(({ point, history }) => ({ point, value: this.misfit(history) }))
      .filter(({ value }) => value < Infinity)
      .sort(byValue);
    const good = ranked.slice(0, Math.ceil(0.9 * ranked.length));
    const origins = [winner.point];
    while (origins.length < effort * (4 + Math.max(2, dimension))) {
      const gaps = good.map(({ point }) => Math.min(...origins.map((origin) => distance(origin, point))));
      origins.push(good[indexOfLargest(gaps)].point);
    }
    const first = await this.descend(origins[0], []);
    const others = await Promise.all(origins.slice(1).map((origin) => this.descend(origin, first)));
    const all = [...first, ...others.flat()].sort(byValue);
    return all.filter(({ point }, rank) => !isNear(point, all.slice(0, rank)));
  }

  private get errorMisfit(): number {
    const errors = byCell(this.data, ({ error = 0 }) => error);
    return this.leastMisfit + this.misfit(addScaled(this.data.history, errors, 1));
  }

  private gaps(history: Vector, target = this.data.history): number[] {
    return history.map((value, cell) => (value - target[cell]) * (this.weights?.[cell] ?? 1));
  }

  private async run(points: readonly Vector[]): Promise<(Vector | undefined)[]> {
    const runs = points.map((point) => {
      const run =
        this.tried.get(`${point}`) ?? this.simulate([point], this.seed).then(([history]) => ({ point, history }));
      this.tried.set(`${point}`, run);
      return run;
    });
    const histories = (await Promise.all(runs)).map(({ history }) => history);
    const misses = histories.flatMap((history) => (history ? [addScaled(history, this.data.history, -1)] : []));
    if (misses.length > 0) {
      this.weights ??= byCell(this.data, (track) => {
        const sizes = misses.map((miss) => meanSquare(along(track, miss)));
        return 1 / Math.sqrt(quantile(sizes, 0.25) + roundingVariance(track));
      });
    }
    return histories;
  }

  /** Where it ends, or nothing if that is one of the `known` places. */
  private async descend(origin: Vector, known: readonly Start[]): Promise<Start[]> {
    const gapsAt = async (points: readonly Vector[]) => (await this.run(points)).map((one) => one && this.gaps(one));
    const isKnown = (point: Vector) => isNear(point, known);
    const end = await descend(gapsAt, origin, { leastProbes: this.grains, enough: this.leastMisfit, isKnown });
    const [history] = end ? await this.run([end.point]) : [];
    return end && history ? [{ ...end, history }] : [];
  }
}

const isNear = (point: Vector, starts: readonly Start[]) =>
  starts.some((start) => distance(start.point, point) < SAME_PLACE);
