import type { Estimate } from '../../math/statistics.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { Trial } from '../cases/trial.ts';
import { growAll } from '../cases/trial.ts';
import type { Expectation } from '../expectation.ts';
import { boundedMean } from './confidence-bounds.ts';
import type { Scatter } from './coverage.ts';
import { endlessTails, jumpIn, plausibleRange, scatterOf } from './coverage.ts';
import { lookAt } from './look.ts';

export type Verdict = 'holds' | 'refuted' | 'inconclusive';

/** The chance of a wrong "holds", and that of a wrong "refuted", for a whole claim. */
export const ERROR = 0.01;
export const FIRST_LOOK = 8;
/** A case may have this many seeds, and more while a verdict is in sight. */
const USUAL_REPLICATES = 1024;
const MOST_REPLICATES = 4096;
/** It takes about so many to tell a lognormal tail with σ = 2 from one that has no mean. */
const MOST_FOR_TAIL = 16_384;

export interface Judgement {
  verdict: Verdict;
  trial: Trial;
  /** The component that settled the verdict, or failed to. */
  component: number;
  expected: Expectation;
  measured: Estimate;
  /** How far some runs land from the rest, if that is far beyond ordinary noise. */
  jump?: number;
  /** The runs do not yet show that their tail has a mean. */
  isTailOpen?: boolean;
  /** Why the case is undecided, if not for noise. */
  obstacle?: string;
  /** The run that broke an exact claim, or else the one nearest the mean. */
  seed: number;
}

/** The chances of error that one judgement may spend. */
export interface Errors {
  holds: number;
  refuted: number;
}

export interface Effort {
  /** The seeds that each case gets before any verdict. An exact case gets just these. */
  least: number;
  /** Default: as many as are promising. */
  most?: number;
  /** Earlier runs of the same case, which show how far it strays. */
  earlier?(trial: Trial): Trial | undefined;
}

type Interval = Pick<Estimate, 'low' | 'high'>;

/** As a share of the bound. A formula and a simulation reach one number by different sums. */
const ROUNDING = 1e-12;
const BY_ROUNDING = 'The measure misses its bound by no more than rounding. Give the expectation a `within`.';
const ENDLESS =
  'A few runs outweigh all the rest, so the mean may be far off, or not exist. Measure a logarithm or a share, or state a `range`.';

const isOutside = ({ low, high }: Interval, expected: Expectation, slack = 0) =>
  low > expected.high + slack || high < expected.low - slack;

/** A bound of 0 has no scale. But what is left of a sum that cancels is tiny, and has few significant bits. */
const isResidue = ({ low, high }: Interval) => low === high && Math.abs(low) < 1e-6 && Math.fround(low) === low;

function verdictOn(measured: Interval, expected: Expectation): Pick<Judgement, 'verdict' | 'obstacle'> {
  if (measured.low >= expected.low && measured.high <= expected.high) return { verdict: 'holds' };
  if (!isOutside(measured, expected)) return { verdict: 'inconclusive' };
  const bound = measured.low > expected.high ? expected.high : expected.low;
  const slack = Number.isFinite(bound) ? ROUNDING * Math.abs(bound) : 0;
  const isRounding = bound === 0 ? isResidue(measured) : !isOutside(measured, expected, slack);
  const obstacle = expected.doubt ?? (isRounding ? BY_ROUNDING : undefined);
  return obstacle ? { verdict: 'inconclusive', obstacle } : { verdict: 'refuted' };
}

/** How far outside the expectation the mean lies, in widths of its interval. Negative if it lies inside. */
const excessOf = ({ expected, measured: { value, low, high } }: Judgement) =>
  Math.max(expected.low - value, value - expected.high) / (high - low);

/** Of several undecided components, more seeds should go by the one that looks most false. */
const decisive = (judgements: Judgement[]) => {
  const undecided = judgements.filter(({ verdict }) => verdict === 'inconclusive');
  const suspects = undecided.filter((one) => !one.obstacle && excessOf(one) > 0);
  return (
    judgements.find(({ verdict }) => verdict === 'refuted') ??
    suspects[indexOfLargest(suspects.map(excessOf))] ??
    undecided[0] ??
    judgements[0]
  );
};

function judgeEveryRun(trial: Trial): Judgement {
  const expectations = trial.expectations();
  return decisive(
    trial.replicates.flatMap(({ seed, values }) =>
      values.map((value, component): Judgement => {
        const [measured, expected] = [{ value, low: value, high: value }, expectations[component]];
        return { ...verdictOn(measured, expected), trial, component, expected, measured, seed };
      }),
    ),
  );
}

/**
 * A false case holds only if the one bound that faces the truth is wrong, so `holds` needs no sharing out among sides,
 * components or cases. A true case is refuted if any bound is wrong, so `refuted` does.
 */
function judgeMean(trial: Trial, errors: Errors, own: readonly Scatter[], all: readonly Scatter[][]): Judgement {
  const { replicates } = trial;
  const expectations = trial.expectations();
  return decisive(
    expectations.map((expected, component) => {
      const values = trial.valuesOf(component);
      const others = all.flatMap((other) => other[component] ?? []);
      const range = trial.range ?? plausibleRange(own[component], others);
      const average = mean(values);
      const looksTrue = average >= expected.low && average <= expected.high;
      const error = looksTrue ? errors.holds : errors.refuted / (2 * expectations.length);
      // Without a stated range, half of the chance of error is left for a range that is too narrow.
      const measured = boundedMean(values, range, trial.range ? error : error / 2);
      const endless = trial.range || expected.isCapped ? {} : endlessTails(own[component], others);
      const [seen, allowed] = [measured, { ...measured, ...endless }].map((one) => verdictOn(one, expected));
      const outcome = seen.verdict === allowed.verdict ? seen : { ...allowed, obstacle: ENDLESS };
      const { seed } = replicates[indexOfLargest(values.map((value) => -Math.abs(value - average)))];
      const jump = trial.range ? undefined : jumpIn(own[component], others);
      const isTailOpen = Object.keys(endless).length > 0;
      return { ...outcome, trial, component, expected, measured, seed, jump, isTailOpen };
    }),
  );
}

const scattersOf = (trial: Trial, earlier?: Trial): Scatter[] =>
  trial.replicates[0].values.map((_, part) => scatterOf(trial.valuesOf(part), earlier?.valuesOf(part)));

/** How many seeds an undecided case should have next. */
function nextCount({ trial, expected, measured, obstacle, isTailOpen }: Judgement, most: number | undefined): number {
  const { value, low, high } = measured;
  const count = trial.replicates.length;
  // More seeds may show that a tail ends, but remove no other obstacle.
  if (obstacle && obstacle !== ENDLESS) return count;
  const gap = Math.min(Math.abs(value - expected.low), Math.abs(expected.high - value));
  const utmost = isTailOpen ? MOST_FOR_TAIL : MOST_REPLICATES;
  const isInSight = gap > ((high - low) / 2) * (count / utmost);
  const limit = most ?? (isInSight ? utmost : USUAL_REPLICATES);
  return Math.max(count, Math.min(2 * count, limit));
}

/**
 * For each case, its next number of seeds, or 0. One false case settles the claim, so the worst goes first and alone.
 * Once a case has spent its seeds undecided the claim cannot hold, and those that look true are left as they are.
 */
function nextCounts(judgements: readonly Judgement[], most: number | undefined): number[] {
  const undecided = judgements.filter(({ verdict }) => verdict === 'inconclusive');
  const open = undecided.filter((one) => nextCount(one, most) > one.trial.replicates.length);
  const worst = open[indexOfLargest(open.map(excessOf))];
  const isOver = !worst || judgements.some(({ verdict }) => verdict === 'refuted');
  const hopeful = open.length === undecided.length ? open : [];
  // Long tails are followed one at a time, since the first that shows no end settles the claim.
  const next = hopeful.every(({ trial }) => trial.replicates.length >= MOST_REPLICATES) ? hopeful.slice(0, 1) : hopeful;
  const chosen = isOver ? [] : excessOf(worst) > 0 ? [worst] : next;
  return judgements.map((one) => (chosen.includes(one) ? nextCount(one, most) : 0));
}

/**
 * Judges the cases of one claim together, adding seeds to the undecided until one is refuted or no more may be spent.
 * The intervals are confidence sequences, so looking again and again costs nothing.
 */
export async function judge(trials: readonly Trial[], errors: Errors, effort: Effort): Promise<Judgement[]> {
  if (trials[0].claim.exact) return judgeExactly(trials, effort.least);
  const known = new Map<Trial, Scatter[]>();
  for (let counts = trials.map(() => effort.least); ; ) {
    await growAll(trials.map((trial, at) => [trial, counts[at]]));
    for (const trial of trials.filter((_, at) => counts[at] > 0))
      known.set(trial, scattersOf(trial, effort.earlier?.(trial)));
    const scatters = [...known.values()];
    const judgements = trials.map((trial, at) => judgeMean(trial, errors, scatters[at], scatters));
    counts = nextCounts(judgements, effort.most);
    if (counts.every((count) => count === 0)) return judgements;
  }
}

async function judgeExactly(trials: readonly Trial[], runs: number): Promise<Judgement[]> {
  for (let count = 2; ; count *= 2) {
    await growAll(trials.map((trial) => [trial, Math.min(count, runs)]));
    const judgements = trials.map(judgeEveryRun);
    if (count >= runs || judgements.some(({ verdict }) => verdict === 'refuted')) return judgements;
  }
}

/** A hasty look, which only raises suspects: a mean three standard errors outside, or one bad run if exact. */
export async function looksFalse(trial: Trial, most: number): Promise<boolean> {
  if (trial.claim.exact) return (await judgeExactly([trial], most))[0].verdict === 'refuted';
  for (let count = FIRST_LOOK; ; count *= 2) {
    await trial.growTo(count);
    const { side } = lookAt(trial);
    if (side !== 'unclear' || count >= most) return side === 'outside';
  }
}

/** What a case's seeds so far suggest, for a report that ends before it is judged in full. */
export function firstImpression(trial: Trial): Judgement {
  if (trial.claim.exact) return judgeEveryRun(trial);
  return judgeMean(trial, { holds: ERROR, refuted: ERROR }, scattersOf(trial), []);
}
