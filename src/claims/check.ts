import { InputError } from '../kernel/errors.ts';
import { standardError } from '../math/statistics.ts';
import { mean } from '../math/vectors.ts';
import { count } from '../scenario/param.ts';
import { seedParam } from '../scenario/resolve.ts';
import { inThisThread, type Runner } from '../scenario/runner.ts';
import { type Draw, drawCases, drawnIn, type Named, shrink, spreadOf } from './cases/cases.ts';
import { Breakdown, Trial, type Workplace } from './cases/trial.ts';
import { type Claim, isClaim } from './claim.ts';
import { exampleOf, measuredExampleOf, whyUndecided } from './verdicts/examples.ts';
import { ERROR, type Judgement, judge, MOST_REPLICATES } from './verdicts/judge.ts';
import type { JudgedCase, Report } from './verdicts/report.ts';

export interface CheckOptions {
  /** How many cases to try. Default 25. */
  cases?: number;
  /** Decides the cases and their seeds. Default 1. */
  seed?: number;
  /** Simplify a counterexample. Default true. */
  shrink?: boolean;
  /** Try just these drawn values. */
  only?: Named;
  runner?: Runner;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; cases: number; replicates: number }): void;
}

/** The ends of the ranges and a case between them: for test suites. Each case is judged as strictly as ever. */
export const quick: CheckOptions = { cases: 3, shrink: false };

export const casesParam = count(25, { max: 10_000 });
export const EXACT_RUNS_PER_CASE = 8;
const SHRINK_ATTEMPTS = 40;
const MOST_REPLICATES_TO_SHRINK = 32;

type Conclusion = Pick<Report, 'verdict' | 'reason' | 'counterexample' | 'undecidedExample' | 'breakdown'>;

/**
 * The search only raises suspects. A verdict of "refuted" needs a confirmation on fresh seeds, and the k-th of those
 * may err with a chance of ERROR / 2^k: so cases, looks and shrinking together never spend more than ERROR.
 */
class Search {
  readonly seed: number;
  readonly cases: number;
  readonly tried: Named[] = [];
  readonly judged: JudgedCase[] = [];
  readonly undecided: Judgement[] = [];
  replicates = 0;

  private readonly workplace: Workplace;
  private planned = 1;
  private confirmations = 0;

  constructor(
    private readonly claim: Claim,
    private readonly options: CheckOptions,
  ) {
    const { runner = inThisThread, signal, onProgress } = options;
    this.seed = seedParam.parse(options.seed ?? seedParam.default, 'seed');
    this.cases = casesParam.parse(options.cases ?? casesParam.default, 'cases');
    const onMeasured = (replicates: number) => {
      this.replicates += replicates;
      onProgress?.({ done: this.tried.length - 1, cases: this.planned, replicates: this.replicates });
    };
    this.workplace = { runner, signal, onMeasured };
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
    for (const draw of draws) {
      this.tried.push(drawnIn(draw));
      const judgement = await this.judge(drawnIn(draw), 'search', ERROR / draws.length);
      this.note(drawnIn(draw), judgement);
      if (this.tried.length === 1) await judgement.trial.verifyReplay();
      const proof = judgement.verdict === 'refuted' && (await this.prove(draw));
      if (proof) return this.refutedBy(proof);
      if (judgement.verdict !== 'holds') this.undecided.push(judgement);
    }
    if (lopsided.length === 0) return this.unrefuted();
    const reason = `Most draws of ${lopsided.join(' and ')} are nearly 0, as with fc.double, so little was tested. Use between(low, high).`;
    return { verdict: 'inconclusive', reason };
  }

  private async repeat(drawn: Named): Promise<Conclusion> {
    const names = Object.keys(this.claim.given ?? {});
    if (Object.keys(drawn).sort().join() !== names.toSorted().join()) {
      throw new InputError(
        `The one case to try must give just the values that are drawn: ${names.join(', ') || 'none'}.`,
      );
    }
    this.tried.push(drawn);
    const judgement = await this.confirm(drawn);
    this.note(drawn, judgement);
    if (judgement.verdict === 'refuted') return this.refutedBy(judgement);
    if (judgement.verdict === 'inconclusive') this.undecided.push(judgement);
    return this.unrefuted();
  }

  /** Shrinking drifts to where the claim is barely false, so the suspect itself is kept in reserve. */
  private async prove(suspect: Draw): Promise<Judgement | undefined> {
    const attempts = this.options.shrink === false ? 0 : SHRINK_ATTEMPTS;
    const simplest = await shrink(this.claim, suspect, attempts, (drawn) => this.looksFalse(drawn));
    for (const draw of new Set([simplest, suspect])) {
      const judgement = await this.confirm(drawnIn(draw));
      if (judgement.verdict === 'refuted') return judgement;
    }
    return undefined;
  }

  /** A hasty judgement, which only steers the shrinking. */
  private async looksFalse(drawn: Named): Promise<boolean> {
    try {
      const most = this.claim.exact ? this.mostReplicates : Math.min(this.mostReplicates, MOST_REPLICATES_TO_SHRINK);
      const { verdict, expected, trial, component } = await this.judge(drawn, 'shrink', ERROR, most);
      if (verdict !== 'inconclusive') return verdict === 'refuted';
      const values = trial.replicates.map((replicate) => replicate.values[component]);
      return Math.max(expected.low - mean(values), mean(values) - expected.high) > 3 * standardError(values);
    } catch (error) {
      if (error instanceof Breakdown) return false;
      throw error;
    }
  }

  private async confirm(drawn: Named): Promise<Judgement> {
    const judgement = await this.judge(drawn, 'confirm', ERROR / 2 ** ++this.confirmations);
    await judgement.trial.verifyReplay();
    return judgement;
  }

  private judge(drawn: Named, purpose: string, refuted: number, most = this.mostReplicates): Promise<Judgement> {
    // One run refutes an exact claim, and it is that very run which must be met again.
    const trial = new Trial(this.claim, drawn, this.seed, this.claim.exact ? 'exact' : purpose, this.workplace);
    return judge(trial, { holds: ERROR, refuted }, most);
  }

  /** An exact claim with few different cases spends the same number of runs on more seeds. */
  private get mostReplicates(): number {
    const { replicates, exact } = this.claim;
    return replicates ?? (exact ? Math.ceil((EXACT_RUNS_PER_CASE * this.cases) / this.planned) : MOST_REPLICATES);
  }

  private note(drawn: Named, { expected, measured: { value, low, high } }: Judgement): void {
    this.judged.push({ drawn, expected, measured: { value, low, high } });
  }

  private refutedBy(proof: Judgement): Conclusion {
    return { verdict: 'refuted', counterexample: measuredExampleOf(proof, this) };
  }

  private unrefuted(): Conclusion {
    const [first] = this.undecided;
    if (!first) return { verdict: 'holds' };
    return { verdict: 'inconclusive', reason: whyUndecided(first), undecidedExample: measuredExampleOf(first, this) };
  }
}

export const basisOf = ({ exact, range }: Pick<Claim, 'exact' | 'range'>): Report['basis'] =>
  exact ? 'exact' : range ? 'guaranteed' : 'approximate';

/** Tries to break a claim. A wrong "holds", on the cases tried, and a wrong "refuted" each have a chance of 1% at most. */
export async function check(claim: Claim, options: CheckOptions = {}): Promise<Report> {
  if (!isClaim(claim)) throw new InputError('check needs one claim, as made by claim({ … }).');
  const search = new Search(claim, options);
  const { verdict, ...details } = await search.conclude().catch((error) => {
    throw error instanceof InputError
      ? new InputError(`Claim "${claim.name}": ${error.message}`, { cause: error })
      : error;
  });
  const { name, scenario, expected = 'holds' } = claim;
  return {
    name,
    scenario: scenario.name,
    verdict,
    expected,
    passed: verdict === expected,
    basis: basisOf(claim),
    cases: search.tried.length,
    undecided: search.undecided.length + (details.breakdown ? 1 : 0),
    replicates: search.replicates,
    spread: spreadOf(search.tried),
    judged: search.judged,
    ...details,
  };
}
