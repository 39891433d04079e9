// Checks the optimum's interval. Newton's method takes the valley for a parabola, so its interval stands only for
// parameters along which that is confirmed. For the others, each end moves out until fresh seeds find the risk worse
// there, with the remaining parameters at their best, as for a profile likelihood.

import type { Model } from '../../learning/model.ts';
import { boxOf, clamp } from '../../math/bounds.ts';
import { estimate, estimateEach, meanEach, standardError } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm, partWay, scale, type Vector } from '../../math/vectors.ts';
import { AS_LEARNT, type Comparison, compareRisks, isRise } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { deployedOf } from '../probe/measures.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { isUsable } from '../stable/drift.ts';
import { Curvature, MOST_MEASURED } from './curvature.ts';
import { Stencil } from './finite-differences.ts';
import { type Failure, type Stationary, undetermined } from './newton.ts';

/** In scales: the least reach of the line on which a valley's shape is judged. A rough risk has none at small scales. */
const [SMOOTH_LINE, ROUGH_LINE] = [3e-3, 0.25];
/** The share by which a parabola's curvature may differ between a line and its middle third, or between its sides. */
const UNEVEN = 1 / 3;
/** In scales: the nearest end, the distance within which ends move out faster, and the furthest. */
const [NEAREST, NEAR, FURTHEST] = [1e-4, 1 / 64, 16];
/** In scales: an error that may be rounding. */
const EXACT = 1e-6;
const MOST_BISECTIONS = 3;
const MOST_CORRECTIONS = 4;
/** Of doubtful parameters times all parameters, since each correction at each end costs a gradient. */
const MOST_PROFILING = 150;
/** A correction of more parameters makes do with the curvature at the optimum. */
const MOST_REMEASURED = 2;
const WIDEST_DIFFERENCE = 0.1;
/** In standard errors: an end that is worse by more lies needlessly far out. */
const FAR_WORSE = 5;
/** So many seeds often settle a question, and save the runs of the others. */
const FIRST_SEEDS = 3;

/** The optimum, with a `floor` that holds the models that are not confirmed worse, unless its valley is a parabola. */
export async function withCheckedInterval(probe: DistributionProbe, point: Stationary): Promise<Stationary | Failure> {
  const { profile, curvature, unplaced } = point;
  if (!curvature) return point;
  if (unplaced && profile.length > MOST_MEASURED)
    return undetermined(
      probe,
      profile,
      `slopes do not place it, as at a cliff, and there are over ${MOST_MEASURED} parameters`,
    );
  const valley = new Valley(probe, point, curvature);
  const doubtful = await valley.doubtfulAims();
  const isProfiled = doubtful.length * profile.length <= MOST_PROFILING;
  const sides = await Promise.all(
    doubtful.flatMap((aim) => [-1, 1].map((side) => valley.floorTowards(aim, side, isProfiled))),
  );
  if (sides.includes(undefined)) return undetermined(probe, profile, 'models far from it are not measurably worse');
  const models = sides.flatMap((side) => side ?? []);
  return models.length > 0 ? { ...point, floor: boxOf(models) } : point;
}

/** Whether the risk is confirmed to rise from the optimum in every direction as Newton's method assumed. */
export async function isBowl(probe: DistributionProbe, point: Stationary): Promise<boolean> {
  if (!point.curvature || point.unplaced) return false;
  const valley = new Valley(probe, point, point.curvature);
  for (const aim of valley.aims) if (!(await valley.risesAsAssumed(aim))) return false;
  return true;
}

/** A model as learnt, beside the optimum on fresh seeds. */
interface Trial extends Comparison {
  model: Model;
  /** Moving the other parameters took away much of its rise. */
  hadStrayed?: boolean;
}

/** A model under which no samples come is no rival either. */
const isWorse = (trial: Trial) => isRise(trial) || Number.isNaN(mean(trial.rises));

const isFarWorse = ({ rises }: Trial) => !(mean(rises) <= FAR_WORSE * standardError(rises));

/** Where a parabola is least, from its rises at -1, -1/3, 1/3 and 1. Richardson's extrapolation removes a cubic term. */
const vertexOf = (farLeft: number, left: number, right: number, farRight: number) =>
  (farRight - farLeft - 27 * (right - left)) / (16 * (farLeft + farRight));

/** The risk around an optimum. An `aim` is a position among the parameters that were searched. */
class Valley {
  /** All but those along which a level stretch has been traced. */
  readonly aims: number[];
  private readonly centre: Model;
  private readonly indices: number[];
  private readonly scales: Vector;
  private readonly margins: Vector;
  private readonly seeds: number[];

  constructor(
    private readonly probe: DistributionProbe,
    private readonly point: Stationary,
    private readonly curvature: Curvature,
  ) {
    const { profile, deviations, slack, span } = point;
    this.centre = profile;
    this.indices = curvature.stencil.aims.map(({ index }) => index);
    this.aims = this.indices.flatMap((index, aim) => (span && span[index][0] < span[index][1] ? [] : aim));
    const [scales, estimates] = [probe.scaleAt(profile), estimateEach(deviations)];
    this.scales = this.indices.map((index) => scales[index]);
    this.margins = this.indices.map((index) => estimates[index].high - estimates[index].value + (slack?.[index] ?? 0));
    this.seeds = probe.firstSeeds(Math.max(FIRST_SEEDS + 1, probe.seeds.length, deviations.length));
  }

  /** Those whose interval from Newton's method is not confirmed. */
  async doubtfulAims(): Promise<number[]> {
    const { aims, point } = this;
    const passes = await Promise.all(aims.map((aim) => !point.unplaced && this.risesAsAssumed(aim)));
    const doubtful = aims.filter((_, at) => !passes[at]);
    let settled = aims.length > MOST_MEASURED ? [] : doubtful.filter((aim) => this.margins[aim] > 0);
    for (let seed = 0; seed < point.deviations.length && settled.length > 0; seed++)
      settled = await this.settledOn(seed, settled);
    return doubtful.filter((aim) => !settled.includes(aim));
  }

  /**
   * Those of `some` in which Newton's method on one seed alone comes to rest no further out than its deviation says,
   * with the curvature that was assumed. That can hold in a valley that winds, where no line shows a parabola.
   */
  private async settledOn(seed: number, some: readonly number[]): Promise<number[]> {
    const { probe, centre, curvature, margins, scales } = this;
    const free = this.aims.filter((aim) => !this.isOnBound(aim) || margins[aim] > 0);
    const widthOf = (aim: number) => clamp(margins[aim] / scales[aim], NEAREST, WIDEST_DIFFERENCE);
    const toleranceOf = (aim: number) => UNEVEN * margins[aim] + NEAREST * scales[aim];
    const [deviation, seeds] = [this.point.deviations[seed], [this.seeds[seed]]];
    let own = probe.allowed(addScaled(centre, deviation, 1));
    for (let count = 0; count < MOST_CORRECTIONS && free.length > 0; count++) {
      const stencil = this.stencilAt(own, free, widthOf);
      const measured = await Promise.all([stencil.slopes(seeds), stencil.bends(seeds)]).catch(probe.noteFailure);
      if (!measured?.flat().every(isUsable)) break;
      const [slopes, bends] = measured.map(([parts]) => this.spread(parts, free));
      const step = curvature.solver(free)(slopes);
      own = this.moved(own, step);
      if (some.some((aim) => Math.abs(step[aim]) > toleranceOf(aim))) continue;
      return some.filter((aim) => {
        const index = this.indices[aim];
        const isWithin = Math.abs(own[index] - centre[index]) <= Math.abs(deviation[index]) + toleranceOf(aim);
        return isWithin && Math.abs(bends[aim] / curvature.matrix[aim][aim] - 1) < UNEVEN;
      });
    }
    return [];
  }

  async risesAsAssumed(aim: number): Promise<boolean> {
    if (this.margins[aim] > 0 || !this.isOnBound(aim)) return this.isParabola(aim);
    if (this.point.isRough) return false;
    // Newton's method leaves no deviations at a bound if the slope there is significant, or else nil.
    const inwards = Math.sign(this.probe.otherValues(this.centre)[this.indices[aim]] - this.centre[this.indices[aim]]);
    const inside = this.moved(this.centre, this.spread([inwards * SMOOTH_LINE * this.scales[aim]], [aim]));
    const { rises, rounding } = await compareRisks(this.probe, this.centre, inside, this.seeds.slice(0, 1));
    return rises[0] > rounding;
  }

  /** An equivalence test, so that a shape that is lost in noise does not pass. */
  private async isParabola(aim: number): Promise<boolean> {
    const { probe, centre, seeds } = this;
    const { isRough } = this.point;
    const [low, high] = probe.bounds[this.indices[aim]].map((bound) => bound - centre[this.indices[aim]]);
    const least = (isRough ? ROUGH_LINE : SMOOTH_LINE) * this.scales[aim];
    const reach = Math.min(Math.max(2 * this.margins[aim], least), (high - low) / 2);
    // Near a bound, the line lies further in.
    const middle = clamp(0, low + reach, high - reach);
    const { tangent, bend } = this.lineOf(aim);
    const at = (share: number) => this.moved(centre, scale(tangent, middle + share * reach));
    for (const count of isRough ? [FIRST_SEEDS + 1, seeds.length] : [1]) {
      const compareAt = (share: number) => compareRisks(probe, at(0), at(share), seeds.slice(0, count));
      const comparisons = await Promise.all([-1, -1 / 3, 1 / 3, 1].map(compareAt));
      const [farLeft, left, right, farRight] = comparisons.map(({ rises }) => rises);
      const bends = addScaled(farRight, farLeft, 1);
      const even = addScaled(bends, addScaled(right, left, 1), -9);
      const odd = scale(addScaled(addScaled(farRight, farLeft, -1), addScaled(right, left, -1), -3), 3 / 2);
      // If Newton's method took the curvature to be greater, its interval is too narrow.
      if (!(mean(bends) > Math.max((1 - UNEVEN) * bend * reach ** 2, comparisons[0].rounding / 1e4))) break;
      if (!isRough && !this.isSeedsOwn(aim, middle + reach * vertexOf(farLeft[0], left[0], right[0], farRight[0])))
        break;
      const allowed = UNEVEN * mean(bends);
      const misfits = [even, odd].map((own) => {
        const { value, high } = estimate(own, count < seeds.length ? 0.98 : 0.95);
        return { size: Math.abs(value), margin: count > 1 ? high - value : 0 };
      });
      if (misfits.every(({ size, margin }) => size + margin < allowed)) return true;
      if (misfits.some(({ size, margin }) => !(size - margin / 2 < allowed))) break;
    }
    return false;
  }

  /** Whether the first seed's deviation puts its optimum about this far from the centre. If not, the search fell short. */
  private isSeedsOwn(aim: number, way: number): boolean {
    const miss = way - this.point.deviations[0][this.indices[aim]];
    return Math.abs(miss) <= this.margins[aim] + EXACT * this.scales[aim];
  }

  /** The models, as deployed, up to the first on this side that is worse. Undefined if none is. */
  async floorTowards(aim: number, side: number, isProfiled: boolean): Promise<Model[] | undefined> {
    const { probe, centre } = this;
    const [index, size] = [this.indices[aim], this.scales[aim]];
    const room = side * (probe.bounds[index][side > 0 ? 1 : 0] - centre[index]);
    if (room <= 0) return [];
    const bestAt = (start: Model) => (isProfiled ? this.bestAt(aim, start) : this.trial(start));
    const floor: Model[] = [];
    let near = { way: 0, model: centre };
    let way = Math.min(Math.max(this.margins[aim], NEAREST * size), room);
    let end = await bestAt(this.moved(centre, scale(this.lineOf(aim).tangent, side * way)));
    // At a crease the curvature, and so the tangent, can be far out.
    if (isWorse(end)) {
      const alone = await this.trial(this.moved(centre, this.spread([side * way], [aim])));
      if (!isWorse(alone)) end = alone;
    }
    while (!isWorse(end)) {
      floor.push(end.model);
      if (way === room) return this.asDeployed(floor);
      if (way > FURTHEST * size && room === Infinity) return undefined;
      near = { way, model: end.model };
      way = Math.min(way * (way < NEAR * size ? 4 : 2), room);
      end = await bestAt(probe.allowed(partWay(centre, near.model, way / near.way)));
    }
    if (floor.length === 0) return way > this.margins[aim] ? this.asDeployed([end.model]) : [];
    const { hadStrayed } = end;
    for (let count = 0; count < MOST_BISECTIONS && isFarWorse(end); count++) {
      const between = partWay(floor[floor.length - 1], end.model, 0.5);
      const middle = await (hadStrayed ? bestAt(between) : this.trial(between));
      if (isWorse(middle)) end = middle;
      else floor.push(middle.model);
    }
    const [own, ...models] = await this.asDeployed([centre, ...floor, end.model]);
    // A `release` that rounds deploys nothing between the optimum and the first model that is worse.
    return models.slice(0, -1).every((model) => distance(model, own) === 0) ? [] : models;
  }

  /** From `start`, the other parameters move downhill, for as long as the model is worse. */
  private async bestAt(aim: number, start: Model): Promise<Trial> {
    const others = this.freeBeside(aim);
    let best = await this.trial(start);
    for (let count = 0; others.length > 0 && count < MOST_CORRECTIONS && isWorse(best); count++) {
      const move = await this.correctionAt(best.model, aim, others);
      if (!isUsable(move)) break;
      // On the straight wall of a crease, Newton's step has no limit.
      const longest = distanceIn(this.probe.scaleAt(this.centre), best.model, this.centre);
      const share = Math.min(1, longest / norm(inUnits(move, this.scales)));
      const [before, next] = [mean(best.rises), await this.trial(this.moved(best.model, scale(move, share)))];
      if (!isWorse(next) || mean(next.rises) < before) best = next;
      if (!(mean(next.rises) < 0.75 * before)) break;
      best.hadStrayed = true;
    }
    return best;
  }

  /** Newton's step in the `others`, with differences that grow with the way that the `aim` has come. */
  private async correctionAt(model: Model, aim: number, others: number[]): Promise<Vector> {
    const way = Math.abs(model[this.indices[aim]] - this.centre[this.indices[aim]]) / this.scales[aim];
    const stencil = this.stencilAt(model, others, () =>
      Math.min(WIDEST_DIFFERENCE, this.point.isRough ? way : way / 10),
    );
    // On fewer seeds than placed the optimum, the step would follow their own noise, which would drown a smooth rise.
    const seeds = this.seeds.slice(0, this.point.isRough ? FIRST_SEEDS : this.point.deviations.length);
    const slopes = await stencil.slopes(seeds).then(meanEach, this.probe.noteFailure);
    if (!slopes) return [Number.NaN];
    if (others.length > MOST_REMEASURED) return this.curvature.solver(others)(this.spread(slopes, others));
    const local = await Curvature.at(stencil, seeds, Number.MIN_VALUE).catch(this.probe.noteFailure);
    const isMeasured = local?.matrix.every(isUsable);
    return local && isMeasured ? this.spread(local.solver([...others.keys()])(slopes), others) : [Number.NaN];
  }

  /** On fresh seeds, since the others chose the optimum for being low. More are added while the answer is open. */
  private async trial(model: Model): Promise<Trial> {
    const seeds = await this.probe.checkingSeedsFor(this.seeds);
    const on = async (count: number) => ({
      model,
      ...(await compareRisks(this.probe, this.centre, model, seeds.slice(0, count))),
    });
    for (const count of [FIRST_SEEDS, this.seeds.length]) {
      const early = await on(count);
      // To give up early can only widen the interval.
      const isHopeless = !isWorse(early) && !(mean(early.rises) > standardError(early.rises) / 2);
      if (isHopeless || (count > FIRST_SEEDS && isWorse(early) && isFarWorse(early))) return early;
    }
    return on(seeds.length);
  }

  /** A width is a share of the scale. */
  private stencilAt(model: Model, aims: readonly number[], widthOf: (aim: number) => number): Stencil {
    const own = aims.map((aim) => this.curvature.stencil.aims[aim]);
    return new Stencil(
      this.probe,
      model,
      own,
      aims.map((aim) => widthOf(aim) * this.scales[aim]),
    );
  }

  /** A part for every aim, from those of some. */
  private spread(parts: Vector, some: readonly number[]): Vector {
    return this.indices.map((_, aim) => parts[some.indexOf(aim)] ?? 0);
  }

  /** A move of 1 in this aim, which the others follow so as to stay at their best, and the curvature assumed along it. */
  private lineOf(aim: number): { tangent: Vector; bend: number } {
    const unit = this.spread([1], [aim]);
    const move = this.curvature.solver([aim, ...this.freeBeside(aim)])(scale(unit, -1));
    const tangent = scale(move, 1 / move[aim]).with(aim, 1);
    return { tangent: isUsable(tangent) ? tangent : unit, bend: 1 / move[aim] };
  }

  /** The other aims, but for those that lie on a bound. */
  private freeBeside(aim: number): number[] {
    return this.aims.filter((other) => other !== aim && !this.isOnBound(other));
  }

  private isOnBound(aim: number): boolean {
    return this.probe.bounds[this.indices[aim]].includes(this.centre[this.indices[aim]]);
  }

  private moved(model: Model, moves: Vector): Model {
    return this.curvature.stencil.allowedAfter(model, moves);
  }

  private async asDeployed(models: Model[]): Promise<Model[]> {
    if (!this.probe.altersFits) return models;
    const deployedAt = async (model: Model) => {
      const replicates = await this.probe.tryReading(model, AS_LEARNT, this.probe.seedsAfter(this.seeds.length, 1));
      return replicates ? deployedOf(replicates[0]) : model;
    };
    return Promise.all(models.map(deployedAt));
  }
}
