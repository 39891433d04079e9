import type { Estimate } from '../../math/statistics.ts';
import type { Named, Spread } from '../cases/cases.ts';
import type { Expectation } from '../expectation.ts';
import type { Verdict } from './judge.ts';

/** A case, and how to see it again. */
export interface Example {
  /** Those that the claim drew or fixed. */
  params: Named;
  /** Of a run that shows it; for an experiment, of the check. */
  seed: number;
  replay: string;
}

export interface MeasuredExample extends Example {
  expected: Expectation;
  measured: Estimate;
  /** Which one, if the measure is a list. */
  component?: number;
  replicates: number;
}

/** What one case came to. For a list, it is the component that decided. */
export interface JudgedCase {
  drawn: Named;
  expected: Expectation;
  measured: Estimate;
}

/** What a verdict rests on. */
export interface Coverage {
  /** Those behind the verdict. Shrinking is left out, and so is the search unless the claim is exact. */
  runs: number;
  /** The share of runs below which a regime could have been missed. Null if a stated `range` makes that harmless. */
  rarest: number | null;
  /** How many cases the search looked at. */
  searched: number;
  /** Combinations of ends, zeros and choices; `where` ruled out those `excluded`. Absent if there was no search. */
  corners?: { tried: number; excluded: number; total: number };
  /** How many different values were tried of each drawn value that holds no number. */
  options: Record<string, number>;
}

export interface Report {
  name: string;
  scenario: string;
  verdict: Verdict;
  expected: 'holds' | 'refuted';
  /** Whether the verdict is the expected one. */
  passed: boolean;
  /** `exact`: every run tried. `guaranteed`: valid for any distribution in the range. `approximate`: neither. */
  basis: 'exact' | 'guaranteed' | 'approximate';
  cases: number;
  undecided: number;
  /** Seeds measured in all. */
  replicates: number;
  coverage: Coverage;
  /** Of the values tried, the search included. */
  spread: Record<string, Spread>;
  /** In the order tried. Shrinking is left out. */
  judged: JudgedCase[];
  /** The series whose final value is measured, if the claim names one. */
  predicts?: string;
  /** Why it is inconclusive, and the remedy. */
  reason?: string;
  counterexample?: MeasuredExample;
  /** The first case left undecided. */
  undecidedExample?: MeasuredExample;
  /** The case that crashed, or whose measure was no number. */
  breakdown?: Example & { crashed: boolean };
}
