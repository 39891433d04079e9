// Mutation testing for claims: a claim that still holds when the agents are broken says nothing about them. Unbroken
// runs show what there is to break (`saboteur.ts`), and each case is then run with each breakage, on the same seeds
// (`paired-case.ts`). `tampered-job.ts` carries a breakage to any run or analysis, in any thread.

import { checkOptions, InputError } from '../../kernel/errors.ts';
import { seedParam } from '../../scenario/resolve.ts';
import { inThisThread } from '../../scenario/runner.ts';
import { drawCases, drawnIn } from '../cases/cases.ts';
import { Breakdown, type Workplace } from '../cases/trial.ts';
import { type Claim, isClaim, naming } from '../claim.ts';
import { type CheckOptions, casesParam } from '../inquiry.ts';
import { type Breakage, breakageText, distinctBreakages } from './breakage.ts';
import { FalseUnbroken, firstLineOf, PairedCase, type Seeds } from './paired-case.ts';
import { type Attempt, type BreakingReport, type ClaimUnderBreakage, isNoticed } from './report.ts';

export interface BreakingOptions extends Pick<CheckOptions, 'seed' | 'runner' | 'signal'> {
  /** How many cases to look into for behaviours, and to try before a claim is called blind. Default 12. */
  cases?: number;
  /** Called with each claim as it is finished. */
  onClaim?(claim: ClaimUnderBreakage): void;
  /** Within one claim. */
  onProgress?(progress: { done: number; breakages: number }): void;
}

const USUAL_CASES = 12;

/** `runs` are shared among the cases, and `most` is for each that noise leaves unclear. */
interface Effort {
  cases: number;
  runs: number;
  most: number;
}

const FIRST_TRY: Effort = { cases: 3, runs: 8, most: 32 };
const LAST_CHANCE: Effort = { cases: Infinity, runs: 64, most: 128 };
const FEWEST_FOR_A_MEAN = 8;

/** Runs claims with each behaviour of their agents broken in turn, and finds those that never notice. */
export async function breakAgents(
  claims: Claim | readonly Claim[],
  options: BreakingOptions = {},
): Promise<BreakingReport> {
  checkOptions('breakAgents', options, ['cases', 'seed', 'runner', 'signal', 'onClaim', 'onProgress']);
  const all = [claims].flat();
  if (!all.every(isClaim))
    throw new InputError('breakAgents needs a claim or a list of them, as made by claim({ … }).');
  const reports: ClaimUnderBreakage[] = [];
  for (const claim of all) {
    const report = await testClaim(claim, options);
    reports.push(report);
    options.onClaim?.(report);
  }
  return {
    passed: reports.every(({ passed }) => passed),
    claims: reports,
    onlyByFailing: reports
      .filter(({ status, attempts }) => status === 'notices' && attempts.every(({ outcome }) => outcome !== 'refuted'))
      .map(({ name, scenario }) => ({ name, scenario })),
    blind: reports
      .filter(({ status }) => status === 'blind')
      .map(({ name, scenario, blindBecause }) => ({ name, scenario, ...(blindBecause && { blindBecause }) })),
    unnoticed: unnoticedIn(reports),
  };
}

async function testClaim(claim: Claim, options: BreakingOptions): Promise<ClaimUnderBreakage> {
  const { name, blindBecause } = claim;
  if (blindBecause !== undefined && (typeof blindBecause !== 'string' || blindBecause.trim() === '')) {
    throw new InputError(`Claim "${name}": \`blindBecause\` must be text that says why it cannot notice.`);
  }
  const seed = seedParam.parse(options.seed ?? seedParam.default, 'seed');
  const count = casesParam.parse(options.cases ?? USUAL_CASES, 'cases');
  let replicates = 0;
  const onMeasured = (more: number) => {
    replicates += more;
  };
  const workplace: Workplace = { runner: options.runner ?? inThisThread, signal: options.signal, onMeasured };
  const report = (
    status: ClaimUnderBreakage['status'],
    details: Partial<ClaimUnderBreakage> = {},
  ): ClaimUnderBreakage => ({
    name,
    scenario: claim.scenario.name,
    status,
    passed: status === 'blind' ? blindBecause !== undefined : status !== 'untested',
    ...(blindBecause && { blindBecause }),
    attempts: [],
    replicates,
    ...details,
  });

  if (claim.expected === 'refuted') return report('skipped');
  try {
    const cases = drawCases(claim, count, seed).draws.map(
      (draw) => new PairedCase(claim, drawnIn(draw), seed, workplace),
    );
    if (cases.length === 0) return report('untested', { reason: 'No case passed `where`.' });
    const attempts = await attemptAll(claim, cases, options);
    return report(attempts.some(isNoticed) ? 'notices' : 'blind', { attempts });
  } catch (error) {
    if (error instanceof FalseUnbroken) return report('untested', { reason: error.message });
    if (error instanceof Breakdown) return report('untested', { reason: firstLineOf(error), crashed: error.isCrash });
    throw naming(claim, error);
  }
}

async function attemptAll(
  claim: Claim,
  cases: readonly PairedCase[],
  { onProgress }: BreakingOptions,
): Promise<Attempt[]> {
  for (const one of cases) await one.survey();
  const breakages = distinctBreakages(cases.flatMap(({ possible }) => [...possible.values()]));
  const attempts: Attempt[] = [];
  for (const breakage of breakages) {
    onProgress?.({ done: attempts.length, breakages: breakages.length });
    attempts.push(await attempt(claim, breakage, cases, FIRST_TRY));
  }
  // The costly second try is only to spare a claim the charge of being blind.
  for (const [at, { breakage, outcome }] of attempts.entries()) {
    if (claim.blindBecause || attempts.some(isNoticed)) break;
    if (outcome !== 'abandoned') attempts[at] = await attempt(claim, breakage, cases, LAST_CHANCE);
  }
  return attempts;
}

async function attempt(
  claim: Claim,
  breakage: Breakage,
  cases: readonly PairedCase[],
  effort: Effort,
): Promise<Attempt> {
  const allowing = cases.filter((one) => one.allows(breakage));
  // The ends of the ranges come first in the list, and there agents often do nothing. So one from within them leads.
  const chosen = [...allowing.slice(-1), ...allowing.slice(0, -1)].slice(0, effort.cases);
  const share = Math.ceil(effort.runs / chosen.length);
  const least = claim.exact ? Math.min(share, claim.replicates ?? share) : Math.max(share, FEWEST_FOR_A_MEAN);
  const seeds: Seeds = { least, most: effort.most };
  let doubt: Pick<Attempt, 'outcome' | 'detail' | 'at'> | undefined;
  for (const [index, one] of chosen.entries()) {
    const { outcome, detail } = await one.attempt(breakage, seeds);
    const finding = { outcome, ...(detail && { detail }), at: one.drawn };
    if (isNoticed(finding)) return { breakage, cases: index + 1, ...finding };
    if (outcome !== 'missed') doubt ??= finding;
  }
  return { breakage, cases: chosen.length, outcome: 'missed', ...doubt };
}

function unnoticedIn(reports: readonly ClaimUnderBreakage[]): BreakingReport['unnoticed'] {
  return [...new Set(reports.map(({ scenario }) => scenario))].flatMap((scenario) => {
    const attempts = reports.filter((report) => report.scenario === scenario).flatMap((report) => report.attempts);
    const noticed = new Set(attempts.filter(isNoticed).map(({ breakage }) => breakageText(breakage)));
    return distinctBreakages(attempts.map(({ breakage }) => breakage))
      .filter((breakage) => !noticed.has(breakageText(breakage)))
      .map((breakage) => ({ scenario, breakage }));
  });
}
