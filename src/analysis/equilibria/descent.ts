import type { Model } from '../../learning/model.ts';
import { meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, distance, mean, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { compareRisks, isRise } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitsOf } from '../probe/measures.ts';
import { isUsable } from '../stable/drift.ts';
import { MOST_MEASURED, shareOneRisk } from './curvature.ts';
import type { Aim } from './finite-differences.ts';
import { type Failure, Newton, noiseOf, type Stationary, undetermined } from './newton.ts';
import type { Located } from './points.ts';

const MOST_NARROWINGS = 7;
const MOST_REPEATS = 3;
const PRECISION = 1e-4;
/** Widths of differences, as shares of the scale. Discrete choices make the risk a step function at small scales. */
const [SMOOTH_WIDTH, ROUGH_WIDTH, ROUGH_WIDTH_IN_SPACE] = [0.02, 0.25, 0.1];

/** Discrete choices make the risk a random walk, whose slope is so much noisier over a third of the width. */
const NOISIER_IF_NARROWER = Math.sqrt(3);

const noisier = (one: Vector[], other: Vector[]) => (noiseOf(other) > noiseOf(one) ? other : one);

/**
 * Finds a first-order stationary point of each aim's risk in its own parameter: a local minimum if all aims share one
 * risk, otherwise a candidate Nash equilibrium. It chooses the widths of the differences for `newton.ts`.
 */
export class Descent {
  private readonly aims: Aim[];
  private newton: Newton;
  /** Within this length the risk has features of its own. */
  private reach = Infinity;

  constructor(
    private readonly probe: DistributionProbe,
    wanted: readonly Aim[],
    private readonly usualScales = (profile: Model): Vector => probe.scaleAt(profile),
  ) {
    this.aims = wanted.filter(({ index }) => probe.bounds[index][0] < probe.bounds[index][1]);
    this.newton = this.newtonFor(false);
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

  private newtonFor(isSmooth: boolean): Newton {
    return new Newton(this.probe, this.aims, (profile) => this.scaleAt(profile), isSmooth);
  }

  private scaleAt(profile: Model): Vector {
    return this.usualScales(profile).map((size) => Math.min(size, this.reach));
  }

  /** Differences that span several valleys can lead uphill. The search is then repeated on the scale of that move. */
  private async downhill(start: Model, search: () => Promise<Stationary | Failure>): Promise<Stationary | Failure> {
    for (let repeats = 0; ; repeats++) {
      const end = await search();
      if ('reason' in end || repeats === MOST_REPEATS || !(await this.isUphill(start, end))) return end;
      this.reach = Math.min(this.reach / 4, 2 * distance(start, end.profile));
      this.newton = this.newtonFor(this.newton.isSmooth);
    }
  }

  private async isUphill(start: Model, end: Located): Promise<boolean> {
    const { probe, aims } = this;
    if (aims.length === 0 || !shareOneRisk(aims)) return false;
    const isWithinNoise = distance(start, end.profile) <= 2 * noiseOf(end.deviations);
    if (isWithinNoise && this.isCredible(end, ROUGH_WIDTH / 3)) return false;
    const compareOn = (count: number) => compareRisks(probe, start, end.profile, probe.firstSeeds(count), aims[0]);
    // One seed usually clears a search, and saves the runs of the others.
    const first = await compareOn(1);
    if (!(first.rises[0] > first.rounding)) return false;
    const all = await compareOn(Math.max(4, probe.seeds.length));
    // A rise within the risk's own noise may only be a step that one agent's choice makes.
    return isRise(all) && mean(all.rises) > standardError(all.before);
  }

  private async approachOnce(start: Model): Promise<Stationary | Failure> {
    const exact = await this.withoutSearch(start);
    if (exact) return exact;
    this.newton = this.newtonFor(await this.isSmoothAt(start, this.probe.seeds.slice(0, 1)));
    return this.newton.iterate(start, this.firstWidth, this.probe.seeds.slice(0, 1));
  }

  private async finishOnce(profile: Model, valleys: number): Promise<Stationary | Failure> {
    const seeds = await this.probe.seedsFor(valleys * this.aims.length);
    const exact = await this.withoutSearch(profile);
    if (exact) {
      const isRough = exact.isRough || (this.aims.length > 0 && !(await this.isSmoothAt(exact.profile, [seeds[0]])));
      if (!isRough) return exact;
      const curvature = await this.newton.curvatureNear(exact.profile, this.firstWidth, seeds.slice(0, 3));
      return { ...exact, isRough, curvature };
    }
    if (this.newton.isSmooth && !(await this.isSmoothAt(profile, await this.probe.fewSeeds())))
      this.newton = this.newtonFor(false);
    const end = await this.narrowDown(profile, seeds);
    if ('reason' in end || !this.newton.isSmooth || !(await this.hasRareChoices(end, seeds))) return end;
    this.newton = this.newtonFor(false);
    return this.narrowDown(end.profile, seeds);
  }

  /**
   * Wide differences have less noise but more bias, so they are narrowed until the answer moves by less than the seeds
   * can detect. The last move bounds the bias that is left.
   */
  private async narrowDown(profile: Model, seeds: number[]): Promise<Stationary | Failure> {
    const { newton } = this;
    // A dear search of a rough risk in several parameters narrows once, and its intervals say what is left.
    const isDear = seeds.length < this.probe.seeds.length && this.aims.length > 1 && !newton.isSmooth;
    const growth = (await this.probe.isSmallCrowd()) ? NOISIER_IF_NARROWER : 1;
    const grown = (deviations: Vector[]) => deviations.map((own) => scale(own, growth));
    let width = this.firstWidth;
    const iterate = async (start: Model, ownWidth: number) => {
      const end = await newton.iterate(start, ownWidth, seeds);
      if ('reason' in end || !(await newton.findsWinding())) return end;
      // A guessed Hessian does not follow the bends, so steps stall short of the optimum and look precise.
      if (this.aims.length > MOST_MEASURED)
        return undetermined(
          this.probe,
          end.profile,
          `its valley winds or meets a cliff, among over ${MOST_MEASURED} parameters`,
        );
      return newton.iterate(end.profile, ownWidth, seeds);
    };
    let wide = await iterate(profile, width);
    /** The noisiest so far, since differences within which few agents' choices change look precise, and are not. */
    let credible: Vector[] = seeds.map(() => zeros(profile.length));
    let stalls = 0;
    for (let narrowing = 1; 'profile' in wide; narrowing++, width /= 3) {
      const scales = this.scaleAt(wide.profile);
      const tolerance = PRECISION * norm(scales);
      const unplaced = (end: Located, mostStalls: number) =>
        stalls > mostStalls || !this.isCredible(end, ROUGH_WIDTH) ? credible : undefined;
      // Seeds agree on the bias of a smooth risk, so one is enough to measure it, unless each has its own valley floor.
      const isOneEnough = newton.isSmooth && !wide.refused && !newton.isInNarrowValley;
      const bias = isOneEnough ? await newton.biasAt(wide.profile, width) : undefined;
      if (bias && norm(bias) <= noiseOf(wide.deviations) / 2 + tolerance) {
        const slack = bias.map((part) => Math.abs(part) / 2);
        return { ...wide, profile: newton.moved(wide.profile, bias, 9 / 8), slack, unplaced: unplaced(wide, 0) };
      }
      await newton.checkCurvature(wide.profile, width / 3, seeds);
      const narrow = await iterate(wide.profile, width / 3);
      if ('reason' in narrow) return narrow;
      if (wide.refused) stalls++;
      if (!newton.isSmooth && this.isCredible(wide, width)) credible = noisier(grown(wide.deviations), credible);
      const deviations = noisier(narrow.deviations, credible);
      const change = addScaled(narrow.profile, wide.profile, -1);
      // In a winding valley, the noise across it would hide a bias along it, and a refused step moves nothing.
      const hidesBias =
        newton.isWinding &&
        (wide.refused ||
          transpose(deviations).some((own, axis) => Math.abs(change[axis]) > 2 * standardError(own) + tolerance));
      const isSame = !narrow.refused && !hidesBias && norm(change) <= 2 * noiseOf(deviations) + tolerance;
      if (isSame || narrowing === (isDear ? 1 : MOST_NARROWINGS)) {
        // A step of a rough risk may be refused only because the search sits between two agents' choices.
        const { refused = [] } = newton.isSmooth ? {} : wide;
        const slack = change.map((part, axis) => {
          const reach = width * scales[axis];
          return (Math.abs(part) + Math.min(reach, Math.abs(refused[axis] ?? 0))) / 2 + (isSame ? 0 : reach);
        });
        return { ...narrow, deviations, slack, unplaced: unplaced(narrow, 1) };
      }
      wide = narrow;
    }
    return wide;
  }

  /** Deviations mean little if they reach beyond the differences that they come from. */
  private isCredible({ profile, deviations }: Located, width: number): boolean {
    return noiseOf(deviations) <= width * norm(this.usualScales(profile));
  }

  /**
   * In a small crowd the risk may look smooth only because no agent happens to change its choice nearby. Wider
   * differences take in some who do, and show what noise they make.
   */
  private async hasRareChoices(end: Located, seeds: number[]): Promise<boolean> {
    if (!(await this.probe.isSmallCrowd())) return false;
    const wide = await this.newton.deviationsAt(end.profile, ROUGH_WIDTH / 2, seeds);
    const rounding = PRECISION * norm(this.scaleAt(end.profile));
    if (!wide || !this.isCredible({ ...end, deviations: wide }, ROUGH_WIDTH / 2)) return false;
    // Smooth noise moves each seed's point alike at any width.
    const changes = wide.map((own, seed) => addScaled(own, end.deviations[seed], -1));
    return noiseOf(changes) > noiseOf(end.deviations) / 2 + rounding;
  }

  private get firstWidth(): number {
    if (this.newton.isSmooth) return SMOOTH_WIDTH;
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
    const isRough = (await probe.read(source, { refit: true })).flat().some((reading) => reading.isRough);
    // But a rough fit breaks ties towards the model deployed, which would pull the answer towards the first.
    const refits = refitsOf(await probe.read(isRough ? start : source, { refit: true }));
    const found = located(refits.map((refit) => aims.reduce((end, { index }) => end.with(index, refit[index]), start)));
    if (!isUsable(found.profile)) return undefined;
    return (await probe.isIgnored(found.profile, [start, ...probe.scattered(found.profile, 2, 0.25)]))
      ? { ...found, isRough }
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
      [0, 1 / 3, 2 / 3, 1, 2].map((share) => this.newton.riskAt(this.newton.moved(profile, step, share), seeds)),
    );
    const [wide, narrow] = [risks[0] - 2 * risks[3] + risks[4], 9 * (risks[0] - 2 * risks[1] + risks[2])];
    return risks[0] !== risks[1] && Math.abs(wide - narrow) <= 0.15 * Math.abs(wide) + 1e-9 * Math.abs(risks[0]);
  }
}
