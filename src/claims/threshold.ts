import { checkOptions, InputError, unknownName } from '../kernel/errors.ts';
import type { Estimate } from '../math/statistics.ts';
import { count, real } from '../scenario/param.ts';
import { seedParam } from '../scenario/resolve.ts';
import { inThisThread } from '../scenario/runner.ts';
import type { Named } from './cases/cases.ts';
import { Span } from './cases/ranges.ts';
import { Trial } from './cases/trial.ts';
import { basisOf } from './check.ts';
import { type Claim, fixing, setsParameter } from './claim.ts';
import { rounded } from './expectation.ts';
import type { CheckOptions } from './inquiry.ts';
import { rarestMetIn, rarestParam, runsToMeet } from './verdicts/coverage.ts';
import { ERROR, FIRST_LOOK, judge, type Verdict } from './verdicts/judge.ts';
import type { Report } from './verdicts/report.ts';

export interface ThresholdOptions extends Pick<CheckOptions, 'seed' | 'rarest' | 'runner' | 'signal'> {
  /** A parameter, or something else that the claim draws. */
  vary: string;
  from: number;
  to: number;
  /** Other values. Parameters that the claim would draw are otherwise at their defaults. */
  params?: Named;
  /** Stop once the interval is this narrow. Default: a hundredth of the range. */
  resolution?: number;
  /** The most seeds to spend on one value. */
  replicates?: number;
  onProgress?(progress: { done: number; most: number }): void;
}

export interface Threshold {
  parameter: string;
  /** With a 99% interval. Null unless the ends of the range disagree, and the verdict is seen to flip just once. */
  flip: Estimate | null;
  /** The side of the flip on which the claim holds. */
  holds?: 'below' | 'above';
  reason?: string;
  basis: Report['basis'];
  /** The share of runs below which a regime could have been missed at a value. Null for a stated `range`. */
  rarest: number | null;
  /** Every value tried, in order of size. */
  steps: { at: number; verdict: Verdict; measured: Estimate; replicates: number }[];
}

/** The chance of error is shared out among this many judgements. */
const MOST_STEPS = 32;
/** Bisection alone would never see a second flip, so the range is first cut into so many parts. */
const PARTS = 8;

/**
 * Finds where a claim stops holding, by a scan and bisection. Near the flip noise leaves values undecided; the search then closes
 * in on those from both sides, and the interval runs between the nearest values that were decided.
 */
export async function threshold(claim: Claim, options: ThresholdOptions): Promise<Threshold> {
  checkOptions('threshold', options, [
    'vary',
    'from',
    'to',
    'params',
    'resolution',
    'replicates',
    'rarest',
    'seed',
    'runner',
    'signal',
    'onProgress',
  ]);
  const { vary, params = {}, runner = inThisThread, signal, onProgress } = options;
  const from = real(0).parse(options.from, 'The start of the range');
  const to = real(0).parse(options.to, 'The end of the range');
  if (from >= to) throw new InputError(`The range must run upwards, but is from ${from} to ${to}.`);
  checkNames(claim, vary, params);
  const resolution = real(0, { min: 0 }).parse(options.resolution ?? (to - from) / 100, 'resolution');
  const isGuaranteed = basisOf(claim) === 'guaranteed';
  const guard = runsToMeet(rarestParam.parse(options.rarest ?? claim.rarest ?? rarestParam.default, 'rarest'));
  const usual = claim.exact ? (claim.replicates ?? guard) : Math.max(claim.replicates ?? 0, guard);
  const most = count(1).parse(options.replicates ?? usual, 'replicates');
  const least = claim.exact ? most : Math.max(FIRST_LOOK, isGuaranteed ? 0 : Math.min(most, guard));
  const seed = seedParam.parse(options.seed ?? seedParam.default, 'seed');
  const drawn = claim.given?.[vary];
  const isWhole = claim.scenario.params[vary]?.kind === 'count' || (drawn instanceof Span && drawn.isWhole);
  const round = isWhole ? Math.round : Number;

  const steps: Threshold['steps'] = [];
  async function verdictAt(at: number): Promise<Verdict> {
    const values = { ...params, [vary]: at };
    const trial = new Trial({ ...claim, ...fixing(claim, values) }, values, seed, 'threshold', { runner, signal });
    const errors = { holds: ERROR / MOST_STEPS, refuted: ERROR / MOST_STEPS };
    const [{ verdict, measured }] = await judge([trial], errors, { least, most });
    if (steps.length === 0) await trial.verifyReplay();
    const { value, low, high } = measured;
    steps.push({ at, verdict, measured: { value, low, high }, replicates: trial.replicates.length });
    steps.sort((a, b) => a.at - b.at);
    onProgress?.({ done: steps.length, most: MOST_STEPS });
    return verdict;
  }

  const found = { parameter: vary, basis: basisOf(claim), rarest: isGuaranteed ? null : rarestMetIn(least), steps };
  const [below, above] = [await verdictAt(from), await verdictAt(to)];
  const isNew = (value: number) => !steps.some(({ at }) => at === value);
  for (let part = 1; part < PARTS; part++) {
    const at = round(from + ((to - from) * part) / PARTS);
    if (isNew(at)) await verdictAt(at);
  }
  const flips = flipsIn(steps);
  if (flips.length !== 1 || below === 'inconclusive' || above === 'inconclusive') {
    const seen = flips.map((ends) => `between ${ends.map(rounded).join(' and ')}`).join(', and ');
    const advice = seen ? `It flips ${seen}. Give a range around one flip.` : 'Give a range where it clearly flips.';
    return { ...found, flip: null, reason: `The verdict is "${below}" at ${from} and "${above}" at ${to}. ${advice}` };
  }
  let [[low, high]] = flips;
  while (steps.length < MOST_STEPS) {
    const undecided = steps.map(({ at }) => at).filter((at) => at > low && at < high);
    const at = nextValues(low, undecided, high, resolution).map(round).find(isNew);
    if (at === undefined) break;
    const verdict = await verdictAt(at);
    if (verdict === below) low = at;
    if (verdict === above) high = at;
  }
  return { ...found, flip: { value: (low + high) / 2, low, high }, holds: below === 'holds' ? 'below' : 'above' };
}

/** The pairs of neighbouring decided values whose verdicts differ. */
function flipsIn(steps: Threshold['steps']): number[][] {
  const decided = steps.filter(({ verdict }) => verdict !== 'inconclusive');
  return decided
    .slice(1)
    .flatMap(({ at, verdict }, before) => (verdict === decided[before].verdict ? [] : [[decided[before].at, at]]));
}

/** The middles of the gaps that are still worth halving. */
function nextValues(low: number, undecided: number[], high: number, resolution: number): number[] {
  if (undecided.length === 0) return high - low > resolution ? [(low + high) / 2] : [];
  const [first, last] = [Math.min(...undecided), Math.max(...undecided)];
  const gaps = [
    [low, first],
    [last, high],
  ];
  return gaps.filter(([a, b]) => b - a > Math.max(resolution, last - first) / 2).map(([a, b]) => (a + b) / 2);
}

function checkNames({ scenario, given = {} }: Claim, vary: string, params: Named): void {
  const others = Object.keys(given).filter((name) => !setsParameter(scenario, name));
  const stray = [vary, ...Object.keys(params)].find((name) => !setsParameter(scenario, name) && !others.includes(name));
  if (stray) throw new InputError(unknownName('parameter', stray, [...Object.keys(scenario.params), ...others]));
  const missing = others.find((name) => name !== vary && !(name in params));
  if (missing) throw new InputError(`The claim draws ${missing}, which has no default. Set it.`);
}
