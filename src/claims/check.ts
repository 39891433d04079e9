// The claim checker: property-based testing of noisy simulations. A check draws cases with fast-check, searches for the
// ones that come closest to failing (`cases/hunt.ts`), and judges all of them on fresh seeds with confidence sequences
// (`verdicts/judge.ts`). `inquiry.ts` gives the order of those steps, `verdicts/coverage.ts` the guard against rare
// regimes, and `forms/` the ready-made claims.

import { checkOptions, InputError } from '../kernel/errors.ts';
import { caseOf, drawCases, drawnIn, spreadOf } from './cases/cases.ts';
import { type Claim, inCase, isClaim, naming } from './claim.ts';
import { type CheckOptions, Inquiry } from './inquiry.ts';
import type { Report } from './verdicts/report.ts';

/** For test suites: the ends of the ranges and a case between them, with no search, and regimes down to a tenth. */
export const quick: CheckOptions = { cases: 3, shrink: false, search: false, rarest: 0.1 };

export const basisOf = ({ exact, range }: Pick<Claim, 'exact' | 'range'>): Report['basis'] =>
  exact ? 'exact' : range ? 'guaranteed' : 'approximate';

/** Refuses a claim whose first cases are malformed, without a run, so that it cannot cut a long series of checks short. */
export function assertWellFormed(claim: Claim, seed = 1): void {
  try {
    for (const draw of drawCases(claim, 2, seed).draws) inCase(claim.expect, caseOf(claim, drawnIn(draw)).values);
  } catch (error) {
    // Any other error is the check's to report, with its case.
    if (error instanceof InputError) throw naming(claim, error);
  }
}

/** Tries to break a claim. A wrong "holds", on the cases tried, and a wrong "refuted" each have a chance of 1% at most. */
export async function check(claim: Claim, options: CheckOptions = {}): Promise<Report> {
  checkOptions('check', options, [
    'cases',
    'seed',
    'shrink',
    'search',
    'rarest',
    'only',
    'runner',
    'signal',
    'onProgress',
  ]);
  if (!isClaim(claim)) throw new InputError('check needs one claim, as made by claim({ … }).');
  const inquiry = new Inquiry(claim, options);
  const { verdict, ...details } = await inquiry.conclude().catch((error) => {
    throw naming(claim, error);
  });
  const { name, scenario, expected = 'holds', predicts } = claim;
  return {
    name,
    scenario: scenario.name,
    verdict,
    expected,
    passed: verdict === expected,
    basis: basisOf(claim),
    cases: inquiry.trials.length,
    undecided: inquiry.undecided.length + (details.breakdown ? 1 : 0),
    replicates: inquiry.replicates,
    coverage: inquiry.coverage,
    spread: spreadOf(inquiry.tried),
    judged: inquiry.judged,
    ...(typeof predicts === 'string' && { predicts }),
    ...details,
  };
}
