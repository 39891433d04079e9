import type { Model } from '../../learning/model.ts';
import { project } from '../../math/bounds.ts';
import { leastEigenvector, multiply } from '../../math/matrices.ts';
import { estimate, isSignificant, meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { simplexAsBox } from '../probe/joint-models.ts';
import { refitsOf } from '../probe/measures.ts';
import { isUsable } from '../stable/drift.ts';
import { Curvature, shareOneRisk } from './curvature.ts';
import { type Aim, Stencil } from './finite-differences.ts';
import { AS_LEARNT, ROUNDING } from './flatness.ts';
import type { Located } from './points.ts';

/** Why a search has no answer. */
export interface Failure {
  reason: string;
  /** Where it gave up. */
  reached?: Model;
}

/** Where Newton's method ended, with differences of one width. */
export interface Stationary extends Located {
  /** The direction in which the risk curves least. */
  flattest?: Vector;
  /** No step lowered the risk, though the differences called for one. */
  isStalled?: boolean;
}

type Scales = (profile: Model) => Vector;

export const KEEPS_FALLING = 'The risk keeps falling as the search goes on. Give the platform `bounds`.';

const MOST_STEPS = 25;
const MOST_NARROWINGS = 7;
const MOST_REPEATS = 3;
/** A step is at most this many scales long. */
const LONGEST_STEP = 4;
const PRECISION = 1e-4;
/** Widths of differences, as shares of the scale. Discrete choices make the risk a step function at small scales. */
const [SMOOTH_WIDTH, ROUGH_WIDTH, ROUGH_WIDTH_IN_SPACE] = [0.02, 0.25, 0.1];

const noiseOf = ({ deviations }: Pick<Located, 'deviations'>) => norm(transpose(deviations).map(standardError)) || 0;

/**
 * Finds a first-order stationary point of each aim's risk in its own parameter: a local minimum if all aims share one
 * risk, otherwise a candidate Nash equilibrium. It is Newton's method on finite differences.
 */
export class Descent {
  private readonly aims: Aim[];
  private known: { curvature: Curvature; profile: Model; key: string } | undefined;
  private isSmooth = false;
  /** Within this length the risk has features of its own. */
  private reach = Infinity;

  constructor(
    private readonly probe: DistributionProbe,
    wanted: readonly Aim[],
    private readonly usualScales: Scales = (profile) => probe.scaleAt(profile),
  ) {
    this.aims = wanted.filter(({ index }) => probe.bounds[index][0] < probe.bounds[index][1]);
  }

  async from(start: Model, valleys = 1): Promise<Stationary | Failure> {
    const rough = await this.approach(start);
    return 'reason' in rough ? rough : this.finish(rough, valleys);
  }

  /** On one seed. */
  approach(start: Model): Promise<Stationary | Failure> {
    return this.downhill(start, () => this.approachOnce(start));
  }

  /** On all seeds, or on fewer if runs are dear and there are many parameters or `valleys` to search. */
  finish({ profile }: Located, valleys = 1): Promise<Stationary | Failure> {
    return this.downhill(profile, () => this.finishOnce(profile, valleys));
  }

  private scaleAt(profile: Model): Vector {
    return this.usualScales(profile).map((size) => Math.min(size, this.reach));
  }

  /** Differences that span several valleys can lead uphill. The search is then repeated on the scale of that move. */
  private async downhill(start: Model, search: () => Promise<Stationary | Failure>): Promise<Stationary | Failure> {
    for (let repeats = 0; ; repeats++) {
      const end = await search();
      if (
        'reason' in end ||
        repeats === MOST_REPEATS ||
        !shareOneRisk(this.aims) ||
        !(await isWorse(this.probe, start, end.profile, this.aims[0]?.risk))
      )
        return end;
      // A rise within the risk's own noise may only be a step that one agent's choice makes.
      const risksAt = async (profile: Model) => (await this.probe.read(profile, AS_LEARNT)).map(this.aims[0].risk);
      const [before, after] = await Promise.all([start, end.profile].map(risksAt));
      if (mean(after) - mean(before) <= standardError(before)) return end;
      [this.reach, this.known] = [Math.min(this.reach / 4, 2 * distance(start, end.profile)), undefined];
    }
  }

  private async approachOnce(start: Model): Promise<Stationary | Failure> {
    const exact = await this.withoutSearch(start);
    if (exact) return exact;
    this.isSmooth = await this.isSmoothAt(start, this.probe.seeds.slice(0, 1));
    return this.iterate(start, this.firstWidth, this.probe.seeds.slice(0, 1));
  }

  /**
   * Wide differences have less noise but more bias, so they are narrowed until the answer moves by less than the seeds
   * can detect. The last move bounds the bias that is left.
   */
  private async finishOnce(profile: Model, valleys: number): Promise<Stationary | Failure> {
    const seeds = await this.probe.seedsFor(valleys * this.aims.length);
    const exact = await this.withoutSearch(profile);
    if (exact) return exact;
    if (this.isSmooth && !(await this.isSmoothAt(profile, await this.probe.fewSeeds())))
      [this.isSmooth, this.known] = [false, undefined];
    // A dear search of a rough risk in several parameters narrows once, and its intervals say what is left.
    const isDear = seeds.length < this.probe.seeds.length && this.aims.length > 1 && !this.isSmooth;
    let width = this.firstWidth;
    let wide = await this.iterate(profile, width, seeds);
    for (let narrowing = 1; 'profile' in wide; narrowing++, width /= 3) {
      const tolerance = PRECISION * norm(this.scaleAt(wide.profile));
      // Seeds agree on the bias of a smooth risk, so one is enough to measure it.
      const bias = this.isSmooth && !wide.isStalled ? await this.biasAt(wide.profile, width) : undefined;
      if (bias && norm(bias) <= noiseOf(wide) / 2 + tolerance) {
        return {
          ...wide,
          profile: this.moved(wide.profile, bias, 9 / 8),
          slack: bias.map((part) => Math.abs(part) / 2),
        };
      }
      if (!(await this.bendsAlike(wide.profile, width / 3, seeds))) this.known = undefined;
      const narrow = await this.iterate(wide.profile, width / 3, seeds);
      if ('reason' in narrow) return narrow;
      const change = addScaled(narrow.profile, wide.profile, -1);
      // Differences so narrow that no agent's choice changes within them look precise, and are not.
      const noise = Math.max(noiseOf(narrow), this.isSmooth || wide.isStalled ? 0 : noiseOf(wide));
      const isSame = !narrow.isStalled && norm(change) <= 2 * noise + tolerance;
      if (isSame || narrowing === (isDear ? 1 : MOST_NARROWINGS)) {
        const unresolved = scale(this.scaleAt(narrow.profile), isSame ? 0 : width);
        const { deviations } = noise > noiseOf(narrow) ? wide : narrow;
        return { ...narrow, deviations, slack: change.map((part, axis) => Math.abs(part) / 2 + unresolved[axis]) };
      }
      wide = narrow;
    }
    return wide;
  }

  private get firstWidth(): number {
    if (this.isSmooth) return SMOOTH_WIDTH;
    return this.aims.length <= this.probe.players.length ? ROUGH_WIDTH : ROUGH_WIDTH_IN_SPACE;
  }

  /** If nothing may move, or the agents take no notice of the model, so that the refit is the answer. */
  private async withoutSearch(start: Model): Promise<Stationary | undefined> {
    const { probe, aims } = this;
    const located = (ends: Model[]) => {
      const profile = meanEach(ends);
      return { profile, deviations: ends.map((end) => addScaled(end, profile, -1)), release: true };
    };
    if (aims.length === 0) return located(probe.seeds.map(() => start));
    if (probe.altersFits || !(await probe.isIgnored(start))) return undefined;
    // Any model with the same samples will do, and the first one's are shared by all descents.
    const source = (await probe.isIgnored(start, [probe.start])) ? probe.start : start;
    const refits = refitsOf(await probe.read(source, { refit: true }));
    const found = located(refits.map((refit) => aims.reduce((end, { index }) => end.with(index, refit[index]), start)));
    if (!isUsable(found.profile)) return undefined;
    return (await probe.isIgnored(found.profile, [start, ...probe.scattered(found.profile, 2, 0.25)]))
      ? found
      : undefined;
  }

  /** Whether the risk has the same curvature at two small scales, along a slanted line. */
  private async isSmoothAt(profile: Model, seeds: number[]): Promise<boolean> {
    const { probe, aims } = this;
    const scales = this.scaleAt(profile);
    // Inwards, since a bound would cut a line short.
    const inwards = probe.otherValues(profile).map((value, index) => Math.sign(value - profile[index]));
    const step = zeros(profile.length);
    for (const { index } of aims)
      step[index] = inwards[index] * scales[index] * SMOOTH_WIDTH * (0.7 + 0.3 * Math.sin(index));
    const risks = await Promise.all(
      [0, 1 / 3, 2 / 3, 1, 2].map((share) => this.riskAt(this.moved(profile, step, share), seeds)),
    );
    const [wide, narrow] = [risks[0] - 2 * risks[3] + risks[4], 9 * (risks[0] - 2 * risks[1] + risks[2])];
    return risks[0] !== risks[1] && Math.abs(wide - narrow) <= 0.15 * Math.abs(wide) + 1e-9 * Math.abs(risks[0]);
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

  /** Whether the known curvature, which is less noisy, still serves for differences of this width. */
  private async bendsAlike(profile: Model, width: number, seeds: number[]): Promise<boolean> {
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
    return !bends.some(differs);
  }

  private async biasAt(profile: Model, width: number): Promise<Vector | undefined> {
    const seeds = this.probe.seeds.slice(0, 1);
    const wide = await this.newtonSteps(profile, width, seeds);
    const narrow = await this.newtonSteps(profile, width / 3, seeds);
    return wide && narrow && addScaled(this.moved(profile, narrow[0], 1), this.moved(profile, wide[0], 1), -1);
  }

  private moved(profile: Model, step: Vector, share: number): Model {
    return simplexAsBox(this.probe.players, profile).toProfile(
      project(addScaled(profile, step, share), this.probe.bounds),
    );
  }

  private async riskAt(profile: Model, seeds: number[]): Promise<number> {
    const replicates = await this.probe.tryReading(profile, { release: true }, seeds);
    return replicates ? mean(replicates.map(this.aims[0].risk)) : Number.NaN;
  }

  private async iterate(start: Model, width: number, seeds: number[]): Promise<Stationary | Failure> {
    const isShared = shareOneRisk(this.aims);
    let profile = start;
    for (let count = 0; count < MOST_STEPS; count++) {
      const scales = this.scaleAt(profile);
      const size = norm(this.aims.map(({ index }) => scales[index]));
      const steps = await this.newtonSteps(profile, width, seeds);
      if (!steps)
        return { reason: `The risk cannot be measured near [${profile}]: no samples come, or the loss is not finite.` };
      const step = meanEach(steps);
      const { toStep } = simplexAsBox(this.probe.players, profile);
      const found = {
        deviations: steps.map((own) => toStep(addScaled(own, step, -1))),
        release: true,
        flattest: this.flattestAt(profile),
      };
      const length = distance(this.moved(profile, step, 1), profile);
      // A smooth risk is quadratic over the stencil, so a step within it lands where the next would.
      const isClose =
        length <= Math.max(2 * noiseOf(found), (width / (this.isSmooth || seeds.length === 1 ? 5 : 20)) * size);
      if (isClose && length <= width * size) return { ...found, profile: this.moved(profile, step, 1) };

      const risk = await this.riskAt(profile, seeds);
      let share = Math.min(1, (LONGEST_STEP * size) / norm(step));
      for (
        let tries = 0;
        isShared && !((await this.riskAt(this.moved(profile, step, share), seeds)) < risk - 1e-12 * Math.abs(risk));
        tries++
      ) {
        if (tries === 3) return { ...found, profile, isStalled: !isClose };
        share /= 4;
      }
      const next = this.moved(profile, step, share);
      // Among several parameters, noise can keep a search wandering along a valley that is level.
      const mayWander = isShared && !this.isSmooth && this.aims.length > 1 && seeds.length > 1 && count > 0;
      if (mayWander && !(await isWorse(this.probe, next, profile, this.aims[0].risk)))
        return { ...found, profile: next };
      profile = next;
      if (share < 1 && this.aims.length <= 2) this.known = undefined;
    }
    return { reached: profile, reason: isShared ? KEEPS_FALLING : 'The search for it did not converge.' };
  }

  private flattestAt(profile: Model): Vector | undefined {
    const matrix = this.known?.curvature.matrix;
    if (!matrix || matrix.length < 2 || !shareOneRisk(this.aims)) return undefined;
    return simplexAsBox(this.probe.players, profile).toStep(this.spread(profile, leastEigenvector(matrix)));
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
    const few = seeds.slice(
      0,
      stencil.aims.length <= 3 ? undefined : isSmooth ? 1 : Math.min(3, Math.ceil(seeds.length / 2)),
    );
    const key = String([few.length, stencil.aims.map(({ index }) => index)]);
    const way = known && norm(inUnits(addScaled(profile, known.profile, -1), scales)) / Math.sqrt(stencil.aims.length);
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

/** Whether the risk at `to` is clearly above that at `from`. */
async function isWorse(probe: DistributionProbe, from: Model, to: Model, risk?: Aim['risk']): Promise<boolean> {
  const isAbove = async (seeds: number[]) => {
    const [before, after] = await Promise.all([from, to].map((profile) => probe.tryReading(profile, AS_LEARNT, seeds)));
    if (!before || !after || !risk) return false;
    const changes = addScaled(after.map(risk), before.map(risk), -1);
    return (seeds.length > 1 ? estimate(changes, 0.99).low : changes[0]) > ROUNDING * Math.abs(risk(before[0]));
  };
  return (await isAbove(probe.firstSeeds(1))) && isAbove(probe.firstSeeds(Math.max(4, probe.seeds.length)));
}
