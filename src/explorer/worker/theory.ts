import type { Arbitrary } from 'fast-check';
import { mapValues } from '../../analysis/counterfactuals/fork.ts';
import { extent } from '../../charts/chart.ts';
import { caseOf, keyOf } from '../../claims/cases/cases.ts';
import { Span } from '../../claims/cases/ranges.ts';
import { type Claim, inCase } from '../../claims/claim.ts';
import type { Expectation } from '../../claims/expectation.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { Inputs } from './inputs.ts';

/** Where a claim says that a series ends. */
export interface Prediction {
  readonly series: string;
  readonly claim: string;
  /** The time that the claim speaks of. */
  readonly until: number;
  readonly expected: readonly Expectation[];
  /** False if a number lies outside the range over which the claim is checked. */
  readonly isTested: boolean;
}

function covers(range: Arbitrary<unknown>, value: unknown): boolean {
  if (!(range instanceof Span)) return range.canShrinkWithoutContext(value);
  if (typeof value !== 'number') return range.landmarks.some((landmark) => keyOf(landmark) === keyOf(value));
  const [least, greatest] = extent(range.landmarks);
  return value >= least && value <= greatest;
}

function predictionOf(claim: Claim, current: Record<string, unknown>, crowds: readonly string[]): Prediction[] {
  const { predicts, given = {} } = claim;
  const names = Object.keys(given);
  if (!predicts || claim.expected === 'refuted' || claim.interventions) return [];
  if (!names.every((name) => name in current) || claim.where?.(current) === false) return [];
  const untested = names.filter((name) => !covers(given[name], current[name]));
  if (untested.some((name) => typeof current[name] !== 'number')) return [];

  const { values, options } = caseOf(
    claim,
    mapValues(given, (_range, name) => current[name]),
  );
  const agrees = (name: string) => keyOf(toStored(values[name])) === keyOf(toStored(current[name]));
  if (!Object.keys(current).every((name) => agrees(name) || crowds.includes(name))) return [];
  const { series, expect } = typeof predicts === 'string' ? { series: predicts, expect: claim.expect } : predicts;
  return [
    {
      series,
      claim: claim.name,
      until: options.until ?? claim.scenario.until,
      expected: [inCase(expect, current)].flat(),
      isTested: untested.length === 0,
    },
  ];
}

/**
 * The predictions of the claims whose conditions this run meets, those within their tested ranges first. A parameter
 * that is one of the populations' `sizes` may differ from the claim's: it only decides the noise.
 */
export function predictionsFor(scenario: Scenario, claims: readonly Claim[], inputs: Inputs, sizes: readonly number[]) {
  if (inputs.interventions?.length) return [];
  const resolved = [...resolveParams(scenario.params, inputs.params)];
  const current = Object.fromEntries(resolved.map(([name, { value }]) => [name, value]));
  const crowds = resolved.filter(([, { param, value }]) => param.kind === 'count' && sizes.includes(Number(value)));
  return claims
    .filter((claim) => claim.scenario === scenario)
    .flatMap((claim) => {
      try {
        return predictionOf(
          claim,
          current,
          crowds.map(([name]) => name),
        );
      } catch {
        // Outside its range a formula may have no value, and then there is no line to draw.
        return [];
      }
    })
    .sort((a, b) => Number(b.isTested) - Number(a.isTested));
}
