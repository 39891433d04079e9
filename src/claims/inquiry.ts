import { InputError } from '../kernel/errors.ts';
import { sum } from '../math/vectors.ts';
import { count } from '../scenario/param.ts';
import { seedParam } from '../scenario/resolve.ts';
import type { Runner } from '../scenario/runner.ts';
import { inThisThread } from '../scenario/runner.ts';
import type { Draw, Named } from './cases/cases.ts';
import { drawCases, drawnIn, identityOf, optionsIn, shrink } from './cases/cases.ts';
import type { Hunt } from './cases/hunt.ts';
import { hunt } from './cases/hunt.ts';
import type { Workplace } from './cases/trial.ts';
import { Breakdown, Trial } from './cases/trial.ts';
import type { Claim } from './claim.ts';
import { rarestMetIn, rarestParam, runsToMeet } from './verdicts/coverage.ts';
import { exampleOf, measuredExampleOf, whyUndecided } from './verdicts/examples.ts';
import type { Judgement } from './verdicts/judge.ts';
import { ERROR, FIRST_LOOK, firstImpression, judge, looksFalse } from './verdicts/judge.ts';
import type { Coverage, JudgedCase, Report } from './verdicts/report.ts';

export interface CheckOptions {
  /** How many cases to judge, besides those that the search finds. Its effort grows in step. Default 25. */
  cases?: number;
  /** Decides the cases and their seeds. Default 1. */
  seed?: number;
  /** Simplify a counterexample. Default true. */
  shrink?: boolean;
  /** Search for the cases that come closest to failing. Default true. */
  search?: boolean;
  /** The rarest regime to look for, in place of the claim's own. */
  rarest?: number;
  /** Try just these drawn values. */
  only?: Named;
  runner?: Runner;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; cases: number; replicates: number }): void;
}

export const casesParam = count(25, { max: 10_000 });
/** Further cases bring runs of their own, or a regime that is confined to one would grow ever easier to miss. */
const MOST_SHARING = 30;
const SHRINK_ATTEMPTS = 40;
const MOST_REPLICATES_TO_SHRINK = 32;

type Conclusion = Pick<Report, 'verdict' | 'reason' | 'counterexample' | 'undecidedExample' | 'breakdown'>;

/**
 * One check of one claim. Everything but a confirmation on fresh seeds only raises suspects, and the k-th of those may
 * err with a chance of ERROR / 2^k: so cases, looks, the search and shrinking together never spend more than ERROR.
 */
export class Inquiry {
  readonly seed: number;
  readonly cases: number;
  readonly rarest: number | undefined;
  /** The cases that are judged in full. */
  readonly trials: Trial[] = [];
  undecided: Judgement[] = [];
  replicates = 0;

  private readonly workplace: Workplace;
  private readonly draws = new Map<Trial, Draw>();
  private readonly judgements = new Map<Trial, Judgement>();
  private hunted: Hunt | undefined = undefined;
  private planned = 1;
  private confirmations = 0;

  constructor(
    private readonly claim: Claim,
    private readonly options: CheckOptions,
  ) {
    const { runner = inThisThread, signal, onProgress } = options;
    this.seed = seedParam.parse(options.seed ?? seedParam.default, 'seed');
    this.cases = casesParam.parse(options.cases ?? casesParam.default, 'cases');
    this.rarest = options.rarest === undefined ? undefined : rarestParam.parse(options.rarest, 'rarest');
    const onMeasured = (replicates: number) => {
      this.replicates += replicates;
      onProgress?.({
        done: Math.min(this.trials.length, this.planned) - 1,
        cases: this.planned,
        replicates: this.replicates,
      });
    };
    this.workplace = { runner, signal, onMeasured, valuesByCase: new Map() };
  }

  get tried(): Named[] {
    return [...this.trials, ...(this.hunted?.looks.values() ?? [])].map(({ drawn }) => drawn);
  }

  get judged(): JudgedCase[] {
    return [...this.judgements].map(([{ drawn }, { expected, measured }]) => ({ drawn, expected, measured }));
  }

  get coverage(): Coverage {
    const { claim, trials, hunted } = this;
    const counts = trials.map(({ replicates }) => replicates.length);
    const others = [...(hunted?.looks.values() ?? [])].filter((look) => claim.exact && !this.trialOf(look.drawn));
    return {
      runs: sum([...counts, ...others.map(({ replicates }) => replicates.length)]),
      // Extra seeds went where the doubt was, and say nothing of the rest of the region.
      rarest: claim.range && !claim.exact ? null : rarestMetIn(counts.length && counts.length * Math.min(...counts)),
      options: optionsIn(this.tried),
      searched: hunted?.looks.size ?? 0,
      ...(hunted && { corners: hunted.corners }),
    };
  }

  async conclude(): Promise<Conclusion> {
    try {
      return await (this.options.only ? this.repeat(this.options.only) : this.explore());
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
      const breakdown = { ...exampleOf(error.trial, error.seed, this), crashed: error.isCrash };
      return { verdict: 'inconclusive', reason: error.message, breakdown };
    }
  }

  private async explore(): Promise<Conclusion> {
    const { draws, lopsided } = drawCases(this.claim, this.cases, this.seed);
    if (draws.length === 0)
      return { verdict: 'inconclusive', reason: 'No case passed `where`. Narrow `given` to fit it.' };
    this.planned = draws.length;
    const proof = (await this.admit(draws)) ?? (await this.admit(await this.search())) ?? (await this.judgeAll());
    if (proof) return this.refutedBy(proof);
    if (lopsided.length === 0) return this.unrefuted();
    const reason = `Most draws of ${lopsided.join(' and ')} are nearly 0, as with fc.double, so little was tested. Use between(low, high).`;
    return { verdict: 'inconclusive', reason };
  }

  /** Takes on cases, with a hasty look at each, so that a plainly false claim costs little. */
  private async admit(draws: readonly Draw[]): Promise<Judgement | undefined> {
    for (const draw of draws) {
      const drawn = drawnIn(draw);
      const trial = this.trialOf(drawn) ?? this.trial(drawn, 'search');
      if (!this.draws.has(trial)) this.trials.push(trial);
      this.draws.set(trial, draw);
      const isSuspect = await looksFalse(trial, this.claim.exact ? this.exactRunsAt(drawn) : FIRST_LOOK);
      this.judgements.set(trial, firstImpression(trial));
      if (this.trials.length === 1) await trial.verifyReplay();
      // Where one hasty look has misled, as when a rare regime is what makes the claim true, so would the next.
      const proof = isSuspect && this.confirmations === 0 && (await this.prove(draw));
      if (proof) return proof;
    }
    return undefined;
  }

  private async search(): Promise<readonly Draw[]> {
    const { searchEffort = 1 } = this.claim;
    if (this.options.search === false || searchEffort === 0) return [];
    this.hunted = await hunt(this.claim, searchEffort * this.cases, this.seed, (drawn) => this.trial(drawn, 'hunt'));
    return this.hunted.suspects;
  }

  private async judgeAll(): Promise<Judgement | undefined> {
    const { claim, trials } = this;
    const errors = { holds: ERROR, refuted: ERROR / trials.length };
    const least = claim.exact ? this.exactRuns : this.leastRuns(trials.length);
    const earlier = ({ drawn }: Trial) => this.hunted?.looks.get(identityOf(drawn));
    const judgements = await judge(trials, errors, { least, most: claim.replicates, earlier });
    for (const judgement of judgements) this.judgements.set(judgement.trial, judgement);
    for (const { verdict, trial } of judgements) {
      const draw = verdict === 'refuted' && this.draws.get(trial);
      const proof = draw && (await this.prove(draw));
      if (proof) return proof;
    }
    this.undecided = judgements.filter(({ verdict }) => verdict !== 'holds');
    return undefined;
  }

  private async repeat(drawn: Named): Promise<Conclusion> {
    const names = Object.keys(this.claim.given ?? {});
    if (Object.keys(drawn).sort().join() !== names.toSorted().join()) {
      throw new InputError(
        `The one case to try must give just the values that are drawn: ${names.join(', ') || 'none'}.`,
      );
    }
    const judgement = await this.confirm(drawn);
    this.trials.push(judgement.trial);
    this.judgements.set(judgement.trial, judgement);
    if (judgement.verdict === 'refuted') return this.refutedBy(judgement);
    if (judgement.verdict === 'inconclusive') this.undecided = [judgement];
    return this.unrefuted();
  }

  /** Shrinking drifts to where the claim is barely false, so the suspect itself is kept in reserve. */
  private async prove(suspect: Draw): Promise<Judgement | undefined> {
    const attempts = this.options.shrink === false ? 0 : SHRINK_ATTEMPTS;
    const simplest = await shrink(this.claim, suspect, attempts, (drawn) => this.stillFails(drawn));
    for (const draw of new Set([simplest, suspect])) {
      const judgement = await this.confirm(drawnIn(draw));
      if (judgement.verdict === 'refuted') return judgement;
    }
    return undefined;
  }

  private async stillFails(drawn: Named): Promise<boolean> {
    try {
      const most = this.claim.exact ? Math.min(this.exactRuns, MOST_REPLICATES_TO_SHRINK) : MOST_REPLICATES_TO_SHRINK;
      return await looksFalse(this.trial(drawn, 'shrink'), most);
    } catch (error) {
      if (error instanceof Breakdown) return false;
      throw error;
    }
  }

  private async confirm(drawn: Named): Promise<Judgement> {
    const errors = { holds: ERROR, refuted: ERROR / 2 ** ++this.confirmations };
    const least = this.claim.exact ? this.exactRunsAt(drawn) : this.leastRuns(1);
    const [judgement] = await judge([this.trial(drawn, 'confirm')], errors, { least, most: this.claim.replicates });
    await judgement.trial.verifyReplay();
    return judgement;
  }

  private trial(drawn: Named, purpose: string): Trial {
    // One run refutes an exact claim, and it is that very run which must be met again.
    return new Trial(this.claim, drawn, this.seed, this.claim.exact ? 'exact' : purpose, this.workplace);
  }

  private trialOf(drawn: Named): Trial | undefined {
    return this.trials.find((trial) => identityOf(trial.drawn) === identityOf(drawn));
  }

  /** For each of so many cases, so that together they meet a rare regime. A stated range needs no such guard. */
  private leastRuns(cases: number): number {
    const { range, exact, rarest } = this.claim;
    const runs = range && !exact ? 0 : runsToMeet(this.rarest ?? rarest ?? rarestParam.default);
    return Math.max(FIRST_LOOK, Math.ceil(runs / Math.min(cases, MOST_SHARING)));
  }

  private get exactRuns(): number {
    return this.claim.replicates ?? this.leastRuns(this.planned);
  }

  /** The search may have gone further into a case's seeds. */
  private exactRunsAt(drawn: Named): number {
    return Math.max(this.exactRuns, this.hunted?.looks.get(identityOf(drawn))?.replicates.length ?? 0);
  }

  private refutedBy(proof: Judgement): Conclusion {
    const suspect = this.trialOf(proof.trial.drawn);
    if (suspect) this.judgements.set(suspect, proof);
    return { verdict: 'refuted', counterexample: measuredExampleOf(proof, this) };
  }

  private unrefuted(): Conclusion {
    const [first] = this.undecided;
    if (!first) return { verdict: 'holds' };
    return { verdict: 'inconclusive', reason: whyUndecided(first), undecidedExample: measuredExampleOf(first, this) };
  }
}
