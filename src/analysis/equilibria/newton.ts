import type { Model } from '../../learning/model.ts';
import { isWithin, project } from '../../math/bounds.ts';
import { leastEigenvector, multiply, nullDirections, principalAxes } from '../../math/matrices.ts';
import { estimate, isSignificant, meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, isRise } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { simplexAsBox } from '../probe/joint-models.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { Curvature, shareOneRisk } from './curvature.ts';
import { type Aim, Stencil } from './finite-differences.ts';
import type { Located } from './points.ts';

/** Why a search has no answer. */
export interface Failure {
  reason: string;
  /** Where it gave up. */
  reached?: Model;
}

/** Where Newton's method ended, with differences of one width. */
export interface Stationary extends Located {
  /** The direction in which the risk curves least, and any others in which it hardly curves. */
  flattest?: Vector[];
  /** The step that the differences called for, if no share of it lowered the risk. */
  refused?: Vector;
  /** Set if the slopes have failed to place it, as they do at a cliff: the deviations that can still be believed. */
  unplaced?: Vector[];
  /** The risk is not quadratic over the differences. */
  isRough?: boolean;
  /** As last measured. An exact minimum of a smooth risk has none. */
  curvature?: Curvature;
}

export const KEEPS_FALLING = 'The risk keeps falling as the search goes on. Give the platform `bounds`.';

/** A profile as a message shows it. */
export const placeOf = (probe: DistributionProbe, profile: Model): string =>
  `[${probe
    .toOwn(profile)
    .map((value) => Number(value.toPrecision(4)))
    .join(', ')}]`;

/** A search that has a best model, and no interval to trust. */
export const undetermined = (probe: DistributionProbe, reached: Model, why: string): Failure => ({
  reached,
  reason: `The optimum is not determined: ${why}. The search ended at ${placeOf(probe, reached)}.`,
});

/** The second is for a descent that is not running off, since a narrow curved valley takes many short steps. */
const [MOST_STEPS, MOST_STEPS_NEARBY] = [25, 150];
/** A step is at most this many scales long. */
const LONGEST_STEP = 4;
const MOST_FLAT = 2;
/** A valley is narrow if it curves so many times more across than along. */
const NARROW = 100;
/** In such a valley: how often the curvature is measured again, and within what share of the scale of the end. */
const [MOST_REMEASURED, AT_END] = [4, 1e-4];
/** With more parameters, the curvature is too dear to measure often or on all seeds, unless the valley winds. */
const MOST_CHEAPLY_CURVED = 3;
/** Shares of the greatest curvature: the most along a valley, and what a line gains by climbing a winding one's wall. */
const [ALONG_VALLEY, WINDING] = [0.2, 0.02];
/** That gain is also this multiple of the line's own curvature. A smaller one is only a bowl that steepens. */
const STEEPENING = 3;
/** How far that line reaches, and a short one to compare it with, as shares of the scale. */
const [LONG_LINE, SHORT_LINE] = [0.4, 0.1];

/** The standard error of a point's place. */
export const noiseOf = (deviations: readonly Vector[]) => norm(transpose(deviations).map(standardError)) || 0;

/** Newton's method on finite differences. A `width` is their step, as a share of the scale. */
export class Newton {
  private known: { curvature: Curvature; profile: Model; key: string } | undefined;
  /** Set by `findsWinding`. */
  isWinding = false;

  constructor(
    private readonly probe: DistributionProbe,
    private readonly aims: readonly Aim[],
    private readonly scaleAt: (profile: Model) => Vector,
    /** The risk is quadratic over the differences. */
    readonly isSmooth: boolean,
  ) {}

  async iterate(start: Model, width: number, seeds: number[]): Promise<Stationary | Failure> {
    const isShared = shareOneRisk(this.aims);
    let [profile, repeats] = [start, 0];
    const isRunningOff = () =>
      this.aims.some(({ index }) => {
        const way = (profile[index] - start[index]) / this.probe.scaleAt(start)[index];
        return Math.abs(way) > LONGEST_STEP && !Number.isFinite(this.probe.bounds[index][way > 0 ? 1 : 0]);
      });
    for (let count = 0; count < (isShared && !isRunningOff() ? MOST_STEPS_NEARBY : MOST_STEPS); count++) {
      const scales = this.scaleAt(profile);
      const size = norm(this.aims.map(({ index }) => scales[index]));
      const steps = await this.newtonSteps(profile, width, seeds);
      if (!steps)
        return {
          reason: `The risk cannot be measured near ${placeOf(this.probe, profile)}: no samples come, or the loss is not finite.`,
        };
      const step = meanEach(steps);
      const found = {
        deviations: this.deviationsOf(profile, steps),
        release: true,
        isRough: !this.isSmooth,
        flattest: this.flattestAt(profile),
        curvature: this.known?.curvature,
      };
      const length = distance(this.moved(profile, step, 1), profile);
      // A smooth risk is quadratic over the stencil, so a step within it lands where the next would.
      const isClose =
        length <=
        Math.max(2 * noiseOf(found.deviations), (width / (this.isSmooth || seeds.length === 1 ? 5 : 20)) * size);
      if (isClose && length <= width * size) {
        profile = this.moved(profile, step, 1);
        // Just off the floor of a narrow winding valley, the curvature along it is wrong, and so is the step.
        const isStale = distanceIn(scales, profile, this.known?.profile ?? profile) > AT_END;
        if (!isStale || seeds.length === 1 || !this.isInNarrowValley || repeats++ === MOST_REMEASURED)
          return { ...found, profile };
        this.known = undefined;
        continue;
      }

      const risk = await this.riskAt(profile, seeds);
      const isLowerAt = async (share: number) =>
        (await this.riskAt(this.moved(profile, step, share), seeds)) < risk - 1e-12 * Math.abs(risk);
      let share = Math.min(1, (LONGEST_STEP * size) / norm(step));
      for (let tries = 0; isShared && !(await isLowerAt(share)); tries++) {
        if (tries === 3) return { ...found, profile, refused: isClose ? undefined : step };
        share /= 4;
      }
      const next = this.moved(profile, step, share);
      // Among several parameters, noise can keep a search wandering along a valley that is level.
      const mayWander = isShared && !this.isSmooth && this.aims.length > 1 && seeds.length > 1 && count > 0;
      if (mayWander && !isRise(await compareRisks(this.probe, next, profile, seeds, this.aims[0])))
        return { ...found, profile: next };
      profile = next;
      if (share < 1 && (this.aims.length <= 2 || this.isWinding)) this.known = undefined;
    }
    if (!isShared) return { reached: profile, reason: 'The search for it did not converge.' };
    return {
      reached: profile,
      reason: isRunningOff() ? KEEPS_FALLING : 'The search for the optimum did not converge.',
    };
  }

  /** Keeps the known curvature, which is less noisy, only if it still serves for differences of this width. */
  async checkCurvature(profile: Model, width: number, seeds: number[]): Promise<void> {
    const matrix = this.known?.curvature.matrix;
    const bends = transpose(await this.stencilAt(profile, width).bends(seeds));
    const differs = (own: Vector, at: number) => {
      const known = matrix?.[at]?.[at] ?? Infinity;
      return (
        known === Infinity ||
        isSignificant(
          own.map((bend) => bend - known),
          0.9,
          0.05 * Math.abs(known),
        )
      );
    };
    if (bends.some(differs)) this.known = undefined;
  }

  /** For a point that was found without a search. */
  curvatureNear(profile: Model, width: number, seeds: number[]): Promise<Curvature | undefined> {
    return this.curvatureAt(this.stencilAt(profile, width), profile, width, seeds).catch(this.probe.noteFailure);
  }

  /** How each seed's step from here differs from the mean step, with slopes that are measured this wide. */
  async deviationsAt(profile: Model, width: number, seeds: number[]): Promise<Vector[] | undefined> {
    const steps = await this.newtonSteps(profile, width, seeds);
    return steps && this.deviationsOf(profile, steps);
  }

  /** Whether the valley now turns out to wind, and is not merely long, as with correlated features. */
  async findsWinding(): Promise<boolean> {
    if (!this.known || this.isWinding || !shareOneRisk(this.aims)) return false;
    const { profile, curvature } = this.known;
    const { matrix } = curvature;
    if (matrix.length < 2) return false;
    const axes = principalAxes(matrix);
    const greatest = axes[0].size;
    const along = axes.filter(({ size }) => size < ALONG_VALLEY * greatest);
    const windsAlong = async ({ axis, size }: (typeof axes)[number]) => {
      // On one seed, a rough risk may gain by chance.
      for (const seed of this.probe.firstSeeds(this.isSmooth ? 1 : 3)) {
        const gain = await this.curvatureGained(profile, axis, seed);
        if (!(gain > Math.max(WINDING * greatest, STEEPENING * size))) return false;
      }
      return true;
    };
    this.isWinding = (await Promise.all(along.map(windsAlong))).includes(true);
    return this.isWinding;
  }

  /** How much more the risk curves along a long line than along a short one. It is nil for a quadratic. */
  private async curvatureGained(profile: Model, axis: Vector, seed: number): Promise<number> {
    const step = this.spread(profile, axis);
    const [short, long] = [SHORT_LINE, LONG_LINE].map((share) => share / norm(inUnits(step, this.scaleAt(profile))));
    const lineOf = (middle: number, length: number) => [-1, 0, 1].map((way) => (middle + way) * length);
    // Near a bound, the lines lie to one side.
    const middle = [0, 1, -1].find((one) =>
      lineOf(one, long).every((way) => isWithin(addScaled(profile, step, way), this.probe.bounds)),
    );
    if (middle === undefined) return 0;
    const bendOver = async (length: number) => {
      const [before, at, after] = await Promise.all(
        lineOf(middle, length).map((way) => this.riskAt(this.moved(profile, step, way), [seed])),
      );
      return (before - 2 * at + after) / length ** 2;
    };
    const [near, far] = await Promise.all([short, long].map(bendOver));
    return far - near;
  }

  /** Judged by the curvature last measured. Among more than a few parameters, only a valley that winds counts. */
  get isInNarrowValley(): boolean {
    if (this.isWinding) return true;
    const matrix = this.known?.curvature.matrix;
    if (!matrix || matrix.length < 2 || matrix.length > MOST_CHEAPLY_CURVED || !shareOneRisk(this.aims)) return false;
    return NARROW * norm(multiply(matrix, leastEigenvector(matrix))) < norm(matrix.flat());
  }

  private deviationsOf(profile: Model, steps: readonly Vector[]): Vector[] {
    const { toStep } = simplexAsBox(this.probe.players, profile);
    const step = meanEach(steps);
    return steps.map((own) => toStep(addScaled(own, step, -1)));
  }

  /** How far the end would move if the differences were a third as wide. */
  async biasAt(profile: Model, width: number): Promise<Vector | undefined> {
    const seeds = this.probe.seeds.slice(0, 1);
    const wide = await this.newtonSteps(profile, width, seeds);
    const narrow = await this.newtonSteps(profile, width / 3, seeds);
    return wide && narrow && addScaled(this.moved(profile, narrow[0], 1), this.moved(profile, wide[0], 1), -1);
  }

  moved(profile: Model, step: Vector, share: number): Model {
    return simplexAsBox(this.probe.players, profile).toProfile(
      project(addScaled(profile, step, share), this.probe.bounds),
    );
  }

  async riskAt(profile: Model, seeds: number[]): Promise<number> {
    const replicates = await this.probe.tryReading(profile, AS_LEARNT, seeds);
    return replicates ? mean(replicates.map(this.aims[0].risk)) : Number.NaN;
  }

  private stencilAt(profile: Model, width: number): Stencil {
    const { isFree } = simplexAsBox(this.probe.players, profile);
    const aims = this.aims.filter(({ index }) => isFree(index));
    const scales = this.scaleAt(profile);
    return new Stencil(
      this.probe,
      profile,
      aims,
      aims.map(({ index }) => width * scales[index]),
    );
  }

  private flattestAt(profile: Model): Vector[] | undefined {
    const matrix = this.known?.curvature.matrix;
    if (!matrix || matrix.length < 2 || !shareOneRisk(this.aims)) return undefined;
    const { toStep } = simplexAsBox(this.probe.players, profile);
    const directions = nullDirections(matrix).slice(0, -1).slice(-MOST_FLAT);
    return [leastEigenvector(matrix), ...directions].map((direction) => toStep(this.spread(profile, direction)));
  }

  /** A step in every parameter, from one in those that are searched. */
  private spread(profile: Model, moves: Vector): Vector {
    const step = zeros(profile.length);
    for (const [at, { index }] of this.stencilAt(profile, 1).aims.entries()) step[index] = moves[at];
    return step;
  }

  /** The curvature is dear, so it is measured again only once the search has left the place where it was. */
  private async curvatureAt(stencil: Stencil, profile: Model, width: number, seeds: number[]): Promise<Curvature> {
    const { known, isSmooth } = this;
    const scales = this.scaleAt(profile);
    const takesAll = stencil.aims.length <= MOST_CHEAPLY_CURVED || this.isWinding;
    const few = takesAll ? seeds : seeds.slice(0, isSmooth ? 1 : Math.min(3, Math.ceil(seeds.length / 2)));
    const key = String([few.length, stencil.aims.map(({ index }) => index)]);
    const way = known && distanceIn(scales, profile, known.profile) / Math.sqrt(stencil.aims.length);
    if (known?.key === key && (way ?? 0) <= (isSmooth ? 4 : 1) * width) return known.curvature;
    const typical = Math.abs(await this.riskAt(profile, few)) / norm(scales) ** 2;
    const curvature = await Curvature.at(stencil, few, 1e-9 * typical + 1e-100);
    this.known = { curvature, profile, key };
    return curvature;
  }

  /** For each seed, the Newton step. Parameters at an active bound do not move. */
  private async newtonSteps(profile: Model, width: number, seeds: number[]): Promise<Vector[] | undefined> {
    const stencil = this.stencilAt(profile, width);
    const measured = await Promise.all([stencil.slopes(seeds), this.curvatureAt(stencil, profile, width, seeds)]).catch(
      this.probe.noteFailure,
    );
    if (!measured || ![...measured[0], ...measured[1].matrix].flat().every(Number.isFinite)) return undefined;
    const [inside, curvature] = measured;
    const slopes = inside.map((own) => addScaled(own, multiply(curvature.matrix, stencil.offsets), 1));
    const free = transpose(slopes).flatMap((own, at) => {
      const { value, low, high } = estimate(own);
      const [least, most] = own.length > 1 ? [low, high] : [value, value];
      const { index } = stencil.aims[at];
      const [lowest, highest] = this.probe.bounds[index];
      return (least > 0 && profile[index] === lowest) || (most < 0 && profile[index] === highest) ? [] : [at];
    });
    return (await curvature.stepsFor(slopes, free)).map((moves) => this.spread(profile, moves));
  }
}
