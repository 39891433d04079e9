// Finds every region of the box whose runs come near the data: the shared search, and then Levenberg–Marquardt
// descents from its winner and from good points far apart. All use one seed, which makes the misfit smooth.

import { clamp } from '../../../math/bounds.ts';
import { byValue, type Draws, type Found, searchBox } from '../../../math/search.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { indexOfLargest } from '../../../math/statistics.ts';
import { addScaled, distance, dot, scale, type Vector } from '../../../math/vectors.ts';
import { along, byCell, type Data, meanSquare, quantile, roundingVariance, type Simulate } from './history.ts';

/** Where a descent ended. `value` is its misfit. */
export interface Start extends Found {
  readonly history: Vector;
  /** For each parameter, the derivative of the weighted history. */
  readonly slopes: readonly Vector[];
}

const MOST_STEPS = 10;
const [FIRST_PROBE, LEAST_PROBE] = [0.03, 1e-4];
/** A descent that is bound for a point this near an earlier start has found nothing new. */
const SAME_PLACE = 0.04;

export class Scout {
  private readonly looks = new Map<string, Promise<{ point: Vector; history: Vector | undefined }>>();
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

  /** The best first. Empty if every run diverged. */
  async search(effort: number, random: Draws): Promise<Start[]> {
    const dimension = this.grains.length;
    const measure = async (points: readonly Vector[]) => (await this.run(points)).map((one) => this.misfit(one));
    const budget = Math.ceil(effort * 24 * Math.max(2, dimension));
    const [winner] = await searchBox(measure, { dimension, budget, random });
    if (!winner) return [];
    // Descents run side by side, so the order in which they looked must not matter.
    const looks = await Promise.all([...this.looks].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, look]) => look));
    const ranked = looks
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

  /** A point, reached from `origin`, whose run is within a misfit of `tolerance` of the run at `point`. */
  async twinOf(point: Vector, origin: Vector, tolerance: number): Promise<Vector | undefined> {
    const [history] = await this.run([point]);
    const enough = Math.max(tolerance, this.leastMisfit);
    const [end] = history ? await this.descend(origin, [], history, enough) : [];
    return end?.value < enough ? end.point : undefined;
  }

  private gaps(history: Vector, target: Vector): number[] {
    return history.map((value, cell) => (value - target[cell]) * (this.weights?.[cell] ?? 1));
  }

  private async run(points: readonly Vector[]): Promise<(Vector | undefined)[]> {
    const looks = points.map((point) => {
      const look =
        this.looks.get(`${point}`) ?? this.simulate([point], this.seed).then(([history]) => ({ point, history }));
      this.looks.set(`${point}`, look);
      return look;
    });
    const histories = (await Promise.all(looks)).map(({ history }) => history);
    const misses = histories.flatMap((history) => (history ? [addScaled(history, this.data.history, -1)] : []));
    if (misses.length > 0) {
      this.weights ??= byCell(this.data, (track) => {
        const sizes = misses.map((miss) => meanSquare(along(track, miss)));
        return 1 / Math.sqrt(quantile(sizes, 0.25) + roundingVariance(track));
      });
    }
    return histories;
  }

  /** Where it ends on its way to the `goal`, or nothing if that is one of the `known` places. */
  private async descend(
    origin: Vector,
    known: readonly Start[],
    goal = this.data.history,
    enough = this.leastMisfit,
  ): Promise<Start[]> {
    let [point, probe, damping] = [origin, FIRST_PROBE, 1e-4];
    let [history] = await this.run([point]);
    let slopes: Vector[] = [];
    for (let step = 0; history && step < MOST_STEPS; step++) {
      const before = this.misfit(history, goal);
      slopes = await this.slopesAt(point, history, probe);
      let next: Vector | undefined;
      for (let attempt = 0; attempt < 3 && !next; attempt++) {
        const target = dampedStep(point, slopes, this.gaps(history, goal), damping);
        if (isNear(target, known)) return [];
        const [there] = await this.run([target]);
        if (there && this.misfit(there, goal) < before) [next, history, damping] = [target, there, damping / 10];
        else if (distance(target, point) < probe) break;
        else damping = Math.max(0.05, damping * 20);
      }
      if (!next) break;
      probe = clamp(distance(next, point) / 4, LEAST_PROBE, FIRST_PROBE);
      point = next;
      const after = this.misfit(history, goal);
      if (after > 0.9 * before || after < enough) break;
    }
    return history ? [{ point, history, slopes, value: this.misfit(history, goal) }] : [];
  }

  private async slopesAt(point: Vector, history: Vector, probe: number): Promise<Vector[]> {
    const moves = point.map((share, axis) => Math.max(probe, this.grains[axis]) * (share < 0.5 ? 1 : -1));
    const moved = await this.run(moves.map((move, axis) => point.with(axis, point[axis] + move)));
    return moved.map((there, axis) => scale(this.gaps(there ?? history, history), 1 / moves[axis]));
  }
}

const isNear = (point: Vector, starts: readonly Start[]) =>
  starts.some((start) => distance(start.point, point) < SAME_PLACE);

/** The Levenberg–Marquardt step. A parameter that it would take out of the box stops there, and the rest are solved again. */
function dampedStep(point: Vector, slopes: readonly Vector[], gaps: Vector, damping: number): Vector {
  const normal = slopes.map((a, i) => slopes.map((b, j) => dot(a, b) * (i === j ? 1 + damping : 1)));
  const move = solveSemidefinite(
    normal,
    slopes.map((slope) => -dot(slope, gaps)),
  );
  const allowed = move.map((part, axis) => clamp(part, -point[axis], 1 - point[axis]));
  const axis = indexOfLargest(move.map((part, at) => Math.abs(part - allowed[at])));
  if (allowed[axis] === move[axis]) return addScaled(point, move, 1);
  const [stopped, rest] = [point.with(axis, move[axis] > 0 ? 1 : 0), addScaled(gaps, slopes[axis], allowed[axis])];
  return dampedStep(stopped, slopes.with(axis, scale(slopes[axis], 0)), rest, damping);
}
