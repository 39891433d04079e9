import type { Arbitrary } from 'fast-check';
import { extent, type Trace } from '../../charts/chart.ts';
import { formatNumber } from '../../charts/text.ts';
import { caseOf, keyOf } from '../../claims/cases/cases.ts';
import { Span } from '../../claims/cases/ranges.ts';
import { type Claim, inCase } from '../../claims/claim.ts';
import type { Expectation } from '../../claims/expectation.ts';
import { mapValues } from '../../kernel/copy.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Inputs } from './inputs.ts';

/** Where a claim says that a series ends. */
export interface Theory {
  readonly series: string;
  readonly claim: string;
  /** The time that the claim speaks of. */
  readonly until: number;
  readonly expected: readonly Expectation[];
}

const BOUNDS = { near: '', inside: '', atMost: ': at most', atLeast: ': at least' };

/** Level lines, which end at the time that the claim speaks of, and name it if the run ends at another. */
export function levelLines(name: string, { expected, until }: Pick<Theory, 'expected' | 'until'>, end: number) {
  return expected.flatMap(({ kind, value, low, high }) =>
    (kind === 'inside' ? [low, high] : [value]).map(
      (level): Trace => ({
        // A line that ends at time 0 has no length.
        kind: until > 0 ? 'line' : 'points',
        reference: true,
        label: `${name}${until === end ? '' : ` for time ${formatNumber(until)}`}${BOUNDS[kind]}`,
        x: [0, Math.min(until, end)],
        y: [level, level],
      }),
    ),
  );
}

/** The series that a claim `predicts`, and where it should end in a case with these values. */
export function predictionOf(claim: Claim, predicts: NonNullable<Claim['predicts']>, values: Record<string, unknown>) {
  const { series, expect } = typeof predicts === 'string' ? { series: predicts, expect: claim.expect } : predicts;
  return { series, expected: [inCase(expect, values)].flat() };
}

function covers(range: Arbitrary<unknown>, value: unknown): boolean {
  if (!(range instanceof Span)) return range.canShrinkWithoutContext(value);
  if (range.landmarks.some((landmark) => keyOf(landmark) === keyOf(value))) return true;
  const [least, greatest] = extent(range.landmarks);
  return range.isRange && typeof value === 'number' && value >= least && value <= greatest;
}

function theoryOf(claim: Claim, current: Record<string, unknown>, crowds: readonly string[]): Theory[] {
  const { predicts, given = {} } = claim;
  if (!predicts || claim.expected === 'refuted' || claim.interventions) return [];
  if (!Object.entries(given).every(([name, range]) => name in current && covers(range, current[name]))) return [];
  if (claim.where?.(current) === false) return [];

  const { values, options } = caseOf(
    claim,
    mapValues(given, (_range, name) => current[name]),
  );
  const agrees = (name: string) =>
    keyOf(toStored(values[name])) === keyOf(toStored(current[name])) ||
    (crowds.includes(name) && Number(current[name]) > Number(values[name]));
  if (!Object.keys(current).every(agrees)) return [];
  const until = options.until ?? claim.scenario.until;
  return [{ ...predictionOf(claim, predicts, current), claim: claim.name, until }];
}

/**
 * What the claims say whose ranges this run lies within. A parameter that is one of the populations' `sizes` may exceed
 * the claim's, which only lessens the noise.
 */
export function theoriesFor(scenario: Scenario, claims: readonly Claim[], inputs: Inputs, sizes: readonly number[]) {
  if (inputs.interventions?.length) return [];
  const resolved = [...resolveParams(scenario.params, inputs.params)];
  const current = Object.fromEntries(resolved.map(([name, { value }]) => [name, value]));
  const crowds = resolved
    .filter(([, { param, value }]) => param.kind === 'count' && sizes.includes(Number(value)))
    .map(([name]) => name);
  return claims
    .filter((claim) => claim.scenario === scenario)
    .flatMap((claim) => {
      try {
        return theoryOf(claim, current, crowds);
      } catch {
        // A claim's own fault is for its check to report, and need not stop the run from being shown.
        return [];
      }
    });
}
