import type { Series } from '../kernel/recording/series.ts';
import { DIVERGED } from '../math/bounds.ts';
import { centred, differences, meanSquare } from '../math/statistics.ts';
import { dot, mean } from '../math/vectors.ts';
import { spread } from './chart.ts';
import { componentsOf } from './series.ts';

/** In order of precedence, lowest first. A list of numbers has the last trend that any of its components has. */
const TRENDS = {
  constant: 'never changed',
  settled: 'settled',
  level: 'levelled off, with some noise',
  noisy: 'fluctuates, with no clear trend',
  short: 'too short to judge',
  jumped: 'jumped late in the run',
  fading: 'swings, less and less',
  cycles: 'cycles',
  widening: 'swings, more and more',
  moving: 'still moving',
  exploding: 'growing ever faster',
  undefined: 'is not a number',
  diverged: 'diverged',
} as const;

type Trend = keyof typeof TRENDS;

const FEWEST_TO_SETTLE = 6;
const FEWEST_TO_JUDGE = 12;
const LONGEST_PERIOD = 200;
/** Noise hardly changes its spread by this factor in each quarter of a run. */
const MARKED = 1.5;
/** Relative changes this small come from floating-point arithmetic, not from the agents. */
const ROUNDING = 1e-12;

/** How a series ends, in words. This describes one run; it is no test of convergence. */
export function describeTrend(series: Series): string {
  const trends = componentsOf(series).map(trendOf);
  const wildest = (Object.keys(TRENDS) as Trend[]).findLast((trend) => trends.includes(trend)) ?? 'short';
  const count = trends.filter((trend) => trend === wildest).length;
  const isPartial = count < trends.length && !['settled', 'level'].includes(wildest);
  return TRENDS[wildest] + (isPartial ? ` (${count} of ${trends.length} components)` : '');
}

function trendOf(all: number[]): Trend {
  if (all.some((value) => Math.abs(value) > DIVERGED)) return 'diverged';
  if (Number.isNaN(all.at(-1))) return 'undefined';
  const values = all.filter(Number.isFinite);
  if (values.length > 1 && spread(values) <= ROUNDING * Math.abs(values[0])) return 'constant';
  if (values.length < FEWEST_TO_SETTLE) return 'short';

  const quarter = Math.max(3, values.length >> 2);
  const [earlier, latest] = [values.slice(-2 * quarter, -quarter), values.slice(-quarter)];
  const tail = [...earlier, ...latest];
  // A spread that is small beside the whole range is not enough: a distant start would hide a lasting cycle.
  const isFading = spread(latest) <= Math.max(0.01 * Math.abs(mean(latest)), spread(earlier) / 2);
  if (spread(latest) <= 0.002 * spread(values) && isFading) return keepsPace(latest) ? 'moving' : 'settled';
  if (values.length < FEWEST_TO_JUDGE) return 'short';

  const steps = differences(tail, 1);
  const acceleration = differences(steps.map(Math.abs), 1);
  if (acceleration.every((change) => change > 0) && spread(latest) > 1.5 * spread(earlier)) return 'exploding';
  if (isOneWay(steps)) return steps.filter((step) => step !== 0).length > 1 ? 'moving' : 'jumped';
  const widening = spread(latest) / spread(earlier);
  if (repeats(tail)) return widening < 0.9 ? 'fading' : 1 / widening < 0.9 ? 'widening' : 'cycles';
  if (acceleration.every((change) => change < 0)) return 'fading';
  if (drifts(tail)) return 'moving';
  const [w, x, y, z] = [4, 3, 2, 1].map((back) => spread(values.slice(-back * quarter).slice(0, quarter)));
  const changes = quarter < FEWEST_TO_SETTLE ? [1] : [x / w, y / x, z / y];
  if (changes.every((change) => change > MARKED)) return 'widening';
  if (changes.every((change) => change < 1 / MARKED)) return 'fading';
  return spread(tail) <= 0.2 * spread(values) ? 'level' : 'noisy';
}

/** Every step goes the same way, beyond rounding, and none is shorter than the first. */
function keepsPace(values: number[]): boolean {
  const steps = differences(values, 1);
  const isClear = Math.abs(steps[0]) > ROUNDING * Math.abs(values[0]);
  return values.length >= FEWEST_TO_SETTLE && isClear && steps.every((step) => step / steps[0] > 0.99);
}

/** Pearson's. */
export function correlation(a: readonly number[], b: readonly number[]): number {
  const [u, v] = [a, b].map(centred);
  return dot(u, v) / Math.sqrt(dot(u, u)) / Math.sqrt(dot(v, v));
}

/** Whether a linear trend explains most of the variance. A significance test would be misled by autocorrelation. */
const drifts = (values: number[]) => correlation(values, [...values.keys()]) ** 2 > 0.5 + 2 / values.length;

/** Detects a period that fits three times: a lag whose RMS difference is far below that of some shorter lag. */
function repeats(values: number[]): boolean {
  let farthest = 0;
  for (let lag = 1; lag <= Math.min(LONGEST_PERIOD, values.length / 3); lag++) {
    const distance = rootMeanSquare(differences(values, lag));
    if (distance < 0.1 * farthest) return true;
    farthest = Math.max(farthest, distance);
  }
  return false;
}

const rootMeanSquare = (values: number[]) => Math.sqrt(meanSquare(values));

/** A count moves by fits and starts, so steps of 0 pass. */
const isOneWay = (steps: number[]) => new Set(steps.filter((step) => step !== 0).map(Math.sign)).size === 1;
