import type { Named } from '../cases/cases.ts';
import type { Breakage } from './breakage.ts';

/**
 * A claim notices by being `refuted`, or because a run or its measure `failed`. Otherwise it still looked true
 * (`missed`), noise hid the answer (`unclear`), or the broken world took too much work and was `abandoned`.
 */
export type Outcome = 'refuted' | 'failed' | 'missed' | 'unclear' | 'abandoned';

export const isNoticed = ({ outcome }: { outcome: Outcome }): boolean => outcome === 'refuted' || outcome === 'failed';

export interface Finding {
  outcome: Outcome;
  /** What was measured, or what went wrong. */
  detail?: string;
}

export interface Attempt extends Finding {
  breakage: Breakage;
  /** How many cases were tried. */
  cases: number;
  /** The case that decided the outcome, unless that is `missed`. */
  at?: Named;
}

export interface ClaimUnderBreakage {
  name: string;
  scenario: string;
  /** `untested` if it did not look true unbroken, and `skipped` if it is marked as false. */
  status: 'notices' | 'blind' | 'untested' | 'skipped';
  /** False if it is untested, or blind and gives no reason. */
  passed: boolean;
  blindBecause?: string;
  /** Why it is untested. */
  reason?: string;
  /** An unbroken run or its measure threw. */
  crashed?: boolean;
  attempts: Attempt[];
  /** Seeds spent, broken and unbroken. */
  replicates: number;
}

export interface BreakingReport {
  passed: boolean;
  claims: ClaimUnderBreakage[];
  /** The claims that noticed only when a run or measure failed, which is weak evidence: most do once no samples come. */
  onlyByFailing: Pick<ClaimUnderBreakage, 'name' | 'scenario'>[];
  /** The claims that noticed nothing. */
  blind: Pick<ClaimUnderBreakage, 'name' | 'scenario' | 'blindBecause'>[];
  /** The breakages that none of a scenario's claims noticed. */
  unnoticed: { scenario: string; breakage: Breakage }[];
}
