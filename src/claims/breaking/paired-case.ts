import { InputError, messageOf } from '../../kernel/errors.ts';
import type { Runner } from '../../scenario/runner.ts';
import { keyOf, type Named } from '../cases/cases.ts';
import { Breakdown, Trial, type Workplace } from '../cases/trial.ts';
import type { Claim } from '../claim.ts';
import { type Look, lookAt } from '../verdicts/look.ts';
import { type Breakage, breakageText } from './breakage.ts';
import type { Finding } from './report.ts';
import { tampered } from './tampered-job.ts';

/** Seeds for one case: at first, and while noise hides the answer. An exact claim gets just the `least`. */
export interface Seeds {
  least: number;
  most: number;
}

/** A broken job may take this many times the reactions of the largest unbroken one, and this many more. */
const WORK_FACTOR = 10;
const SPARE_REACTIONS = 1e6;
/** A rare regime may be what makes a claim true, so one that looks false unbroken gets up to this many seeds. */
const SEEDS_TO_RECOVER = 256;

/** The claim does not look true even with nothing broken, so its failures would show nothing. */
export class FalseUnbroken extends Error {}

class Overspent extends Error {}

/** Replay commands are dropped, since none repeats a broken run. */
export const firstLineOf = (error: unknown): string => messageOf(error).split('\n')[0];

/** On common random numbers, a breakage that changes no measurement is missed, however noisy the measure. */
async function measuresAlike(control: Trial, broken: Trial): Promise<boolean> {
  const agree = () =>
    control.replicates
      .slice(0, broken.replicates.length)
      .every(({ values }, at) => values.every((value, part) => value === broken.replicates[at].values[part]));
  if (!agree()) return false;
  await control.growTo(broken.replicates.length);
  return agree();
}

/** One case of a claim, run on the same seeds with and without a breakage. */
export class PairedCase {
  /** What the unbroken runs so far have declared, by its text. */
  readonly possible = new Map<string, Breakage>();
  private readonly unbroken = new Map<string, Trial>();
  private mostReactions = 0;

  constructor(
    private readonly claim: Claim,
    readonly drawn: Named,
    private readonly seed: number,
    private readonly workplace: Workplace,
  ) {}

  /** Finds out what there is to break. */
  async survey(): Promise<void> {
    await this.control('breaking').growTo(1);
    if (this.claim.exact) await this.looksTrue('breaking', 1);
  }

  allows(breakage: Breakage): boolean {
    return this.possible.has(breakageText(breakage));
  }

  async attempt(breakage: Breakage, seeds: Seeds): Promise<Finding> {
    const first = await this.compare(breakage, 'breaking', seeds);
    if (first.outcome !== 'refuted' || first.isPlain) return { outcome: first.outcome, detail: first.detail };
    // Among many looks at many breakages, noise alone would now and then cross the line.
    const { outcome, detail } = await this.compare(breakage, 'confirm breaking', seeds);
    return outcome === 'missed' ? { outcome: 'unclear', detail: first.detail } : { outcome, detail };
  }

  private async compare(breakage: Breakage, purpose: string, seeds: Seeds): Promise<Finding & { isPlain?: boolean }> {
    const control = this.control(purpose);
    // An exact claim is mostly refuted by its first run, and then the control needs no more.
    await this.looksTrue(purpose, this.claim.exact ? 1 : seeds.least);
    const least = Math.max(seeds.least, this.claim.exact ? 0 : control.replicates.length);
    const broken = this.trial(purpose, this.breaking(breakage));
    let finding: Finding & { isPlain?: boolean };
    let spent: number;
    try {
      const { side, text, isPlain } = await this.grow(broken, least, seeds.most);
      if (side === 'inside' || (side === 'unclear' && (await measuresAlike(control, broken))))
        return { outcome: 'missed' };
      if (side === 'unclear') return { outcome: 'unclear', detail: text };
      [finding, spent] = [{ outcome: 'refuted', detail: text, isPlain }, broken.replicates.length];
    } catch (error) {
      if (error instanceof Breakdown && error.cause instanceof Overspent) return { outcome: 'abandoned' };
      // The unbroken claim is well formed, so an InputError too is the breakage's doing, as when agents never settle.
      if (!(error instanceof Breakdown || error instanceof InputError)) throw error;
      [finding, spent] = [{ outcome: 'failed', detail: firstLineOf(error) }, broken.replicates.length + 1];
    }
    if (await this.looksTrue(purpose, spent)) return finding;
    return { outcome: 'unclear', detail: `even unbroken, ${lookAt(control).text}` };
  }

  /** Begins with one seed, so that a world that fails or never settles costs one run. */
  private async grow(trial: Trial, least: number, most: number): Promise<Look> {
    const { exact } = this.claim;
    await trial.growTo(1);
    for (let count = exact ? 1 : least; ; count = Math.min(2 * count, exact ? least : most)) {
      await trial.growTo(count);
      const look = lookAt(trial);
      if (exact ? look.side === 'outside' || count >= least : look.side !== 'unclear' || count >= most) return look;
    }
  }

  /** False if the unbroken mean misses the expectation, though by no more than noise. */
  private async looksTrue(purpose: string, seeds: number): Promise<boolean> {
    const control = this.control(purpose);
    for (await control.growTo(seeds); ; await control.growTo(2 * control.replicates.length)) {
      const { side, isMet, text } = lookAt(control);
      if (side !== 'outside') return isMet;
      if (this.claim.exact || control.replicates.length >= SEEDS_TO_RECOVER) {
        throw new FalseUnbroken(`It looks false at ${keyOf(this.drawn)}: ${text}.`);
      }
    }
  }

  private control(purpose: string): Trial {
    const control = this.unbroken.get(purpose) ?? this.trial(purpose, this.watching);
    this.unbroken.set(purpose, control);
    return control;
  }

  private trial(purpose: string, runner: Runner): Trial {
    return new Trial(this.claim, this.drawn, this.seed, purpose, { ...this.workplace, runner, allowsUnfed: true });
  }

  private readonly watching: Runner = async (job, scenario, input) => {
    const observed = await this.workplace.runner(tampered(job), scenario, { ...input, tampering: {} });
    if (!observed) throw new Overspent();
    this.mostReactions = Math.max(this.mostReactions, observed.reactions);
    for (const breakage of observed.possible) this.possible.set(breakageText(breakage), breakage);
    return observed.output;
  };

  private breaking(breakage: Breakage): Runner {
    const tampering = { breakage, allowance: WORK_FACTOR * this.mostReactions + SPARE_REACTIONS };
    return async (job, scenario, input) => {
      const observed = await this.workplace.runner(tampered(job), scenario, { ...input, tampering });
      if (!observed) throw new Overspent();
      return observed.output;
    };
  }
}
