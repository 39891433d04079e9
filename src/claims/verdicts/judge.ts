import { mean } from '../../math/vectors.ts';
import type { Trial } from '../cases/trial.ts';
import type { Expectation } from '../expectation.ts';
import { type Approximation, approximateMean, boundedMean } from './confidence-bounds.ts';

export type Verdict = 'holds' | 'refuted' | 'inconclusive';

/** The chance of a wrong "holds", and that of a wrong "refuted", for a whole claim. */
export const ERROR = 0.01;
export const MOST_REPLICATES = 1024;
const FIRST_LOOK = 8;

export interface Judgement {
  verdict: Verdict;
  trial: Trial;
  /** The component that settled the verdict, or failed to. */
  component: number;
  expected: Expectation;
  measured: Approximation;
  /** The run that broke an exact claim, or else the one nearest the mean. */
  seed: number;
}

/** The chances of error that one judgement may spend. */
export interface Errors {
  holds: number;
  refuted: number;
}

/** The numbers of replicates at which to look: doubling, up to `most`. */
function looksUpTo(most: number, first: number): number[] {
  return most <= first ? [most] : [first, ...looksUpTo(most, 2 * first)];
}

const isInside = ({ low, high }: Approximation, expected: Expectation) => low >= expected.low && high <= expected.high;
const isOutside = ({ low, high }: Approximation, expected: Expectation) => low > expected.high || high < expected.low;

const decisive = (judgements: Judgement[]) =>
  judgements.find(({ verdict }) => verdict === 'refuted') ??
  judgements.find(({ verdict }) => verdict === 'inconclusive') ??
  judgements[0];

function judgeEveryRun(trial: Trial): Judgement {
  const expectations = trial.expectations();
  return decisive(
    trial.replicates.flatMap(({ seed, values }) =>
      values.map((value, component): Judgement => {
        const [measured, expected] = [{ value, low: value, high: value }, expectations[component]];
        return {
          verdict: isInside(measured, expected) ? 'holds' : 'refuted',
          trial,
          component,
          expected,
          measured,
          seed,
        };
      }),
    ),
  );
}

/**
 * A false case holds only if the one bound that faces the truth is wrong, so `holds` needs no sharing out among sides,
 * components or cases. A true case is refuted if any bound is wrong, so `refuted` does.
 */
function judgeMean(trial: Trial, errors: Errors, looks: number): Judgement {
  const { replicates, range } = trial;
  const expectations = trial.expectations();
  return decisive(
    expectations.map((expected, component) => {
      const values = replicates.map((replicate) => replicate.values[component]);
      const estimate = (error: number) =>
        range ? boundedMean(values, range, error) : approximateMean(values, error / looks);
      const average = mean(values);
      const looksTrue = average >= expected.low && average <= expected.high;
      const measured = estimate(looksTrue ? errors.holds : errors.refuted / (2 * expectations.length));
      const verdict = isInside(measured, expected)
        ? 'holds'
        : isOutside(measured, expected)
          ? 'refuted'
          : 'inconclusive';
      const gaps = values.map((value) => Math.abs(value - average));
      const { seed } = replicates[gaps.reduce((best, gap, at) => (gap < gaps[best] ? at : best), 0)];
      return { verdict, trial, component, expected, measured, seed };
    }),
  );
}

/** Adds replicates until the case is decided, or `most` are spent. An exact case holds only after them all. */
export async function judge(trial: Trial, errors: Errors, most: number): Promise<Judgement> {
  const { exact } = trial.claim;
  const looks = exact ? looksUpTo(most, 2) : looksUpTo(Math.max(most, FIRST_LOOK), FIRST_LOOK);
  for (let look = 0; ; look++) {
    await trial.growTo(looks[look]);
    const judgement = exact ? judgeEveryRun(trial) : judgeMean(trial, errors, looks.length);
    if (look === looks.length - 1 || judgement.verdict !== (exact ? 'holds' : 'inconclusive')) return judgement;
  }
}
