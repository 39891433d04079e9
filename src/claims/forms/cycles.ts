import { type Path, stepsOf } from '../../analysis/paths/linear-fits.ts';
import { InputError } from '../../kernel/errors.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { distance, mean, norm, scale, type Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { type CaseValues, type Claim, claim, type Given, inCase, type NothingGiven, type PerCase } from '../claim.ts';
import { atLeast, atMost, labelled, type Measured } from '../expectation.ts';
import { type AboutSeries, pathOf, pointLike } from './paths.ts';

type Cycles<P extends Params, G extends Given> = AboutSeries<P, G> & {
  within: PerCase<number, CaseValues<P, G>>;
} & (
    | { period: PerCase<number, CaseValues<P, G>>; through?: undefined }
    | { through: PerCase<readonly Measured[], CaseValues<P, G>>; period?: undefined }
  );

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** How far the last `count` points lie, on average, from those `lag` steps before them. */
const changeOver = (path: Path, lag: number, count: number) =>
  mean(upTo(count).map((back) => distance(path[path.length - 1 - back], path[path.length - 1 - back - lag])));

/** How far the last period lies from each of the points, in the phase that fits best. */
function missesOf(path: Path, points: readonly Vector[]): number[] {
  const last = path.slice(-points.length);
  const phases = upTo(points.length).map((phase) =>
    points.map((point, at) => distance(point, last[(at + phase) % points.length])),
  );
  return phases[indexOfLargest(phases.map((misses) => -mean(misses)))];
}

/** How far the last period is from repeating any sooner. */
function changeOverShorter(path: Path, steps: number): number {
  const lags = upTo(steps).slice(1);
  const usual = Math.min(...lags.map((lag) => changeOver(path, lag, steps)));
  // A long, smooth cycle changes little in a step, and one with a single spike little on average. So this takes the
  // points that a shorter period would make equal, and the two of them that differ most, less what noise could add.
  const last = path.slice(-steps);
  const widest = (period: number) =>
    Math.max(
      ...last.map((point, at) =>
        Math.max(...upTo(Math.floor(at / period) + 1).map((back) => distance(point, last[at - back * period]))),
      ),
    );
  const divisors = lags.filter((lag) => steps % lag === 0);
  return Math.max(usual, Math.min(...divisors.map(widest)) - 3 * changeOver(path, steps, steps));
}

/** How far the cycle moved in the second half of the run, unless its last two periods show that it has come to rest. */
function driftOf(path: Path, steps: number): number {
  const periods = Math.floor(path.length / 2 / steps);
  return Math.min(changeOver(path, periods * steps, steps), periods * changeOver(path, steps, steps));
}

/** A steady drift is seen over so many stretches. Each is within this share of its length of what the last foretold. */
const [STRETCHES, STEADY] = [4, 0.2];
const ROUNDING = 1e-11;

/** How far a cycle that drifts steadily has yet to go, as a geometric series (Aitken). Otherwise 0. */
function driftAhead(path: Path, steps: number): number {
  const gap = steps * Math.max(1, Math.floor(path.length / 2 / steps / STRETCHES));
  const ends = upTo(STRETCHES + 1).map((stretch) => path.length - (STRETCHES - stretch) * gap);
  if (ends[0] < steps) return 0;
  const periods = ends.map((end) => path.slice(end - steps, end).flat());
  const moves = stepsOf(periods);
  const [before, last] = moves.slice(-2).map(norm);
  const factor = last / before;
  const isSteady = moves.slice(1).every((move, at) => distance(move, scale(moves[at], factor)) < STEADY * norm(move));
  if (!isSteady || last <= ROUNDING * norm(periods[0])) return 0;
  return factor < 1 ? (last / Math.sqrt(steps)) * (factor / (1 - factor)) : Infinity;
}

/** A series ends by repeating itself after `period` steps and no sooner, or by visiting the points of `through` in turn. */
export function cycles<P extends Params, G extends Given = NothingGiven>(form: Cycles<P, G>): Claim<P> {
  const { series = 'model', within, period, through, ...statement } = form;
  return claim<P, G>({
    ...statement,
    measure(result, params) {
      const points = inCase(through, params);
      const steps = points?.length ?? inCase(period, params) ?? 0;
      if (!Number.isInteger(steps) || steps < 2) throw new InputError(`A cycle has 2 steps or more, not ${steps}.`);
      const path = pathOf(result, series, 2 * steps);
      const misses = points
        ? missesOf(
            path,
            points.map((point) => pointLike(point, path)),
          )
        : [changeOver(path, steps, steps)];
      // Capped, so that a run whose noise looks steady cannot carry the mean.
      const ahead = Math.min(driftAhead(path, steps), 4 * inCase(within, params));
      return [...misses, changeOverShorter(path, steps), Math.max(driftOf(path, steps), ahead)];
    },
    expect(params) {
      const tolerance = inCase(within, params);
      const miss = labelled(`the distance of ${series} from the cycle`, atMost(tolerance));
      return [
        ...(inCase(through, params)?.map(() => miss) ?? [miss]),
        labelled('its change over any shorter period', atLeast(2 * tolerance)),
        {
          // Each of two periods may lie a tolerance from the points.
          ...labelled('the drift of the cycle', atMost(through ? 2 * tolerance : tolerance)),
          doubt: 'One period is like the last, but over many the cycle fades, grows or drifts. Run for longer.',
        },
      ];
    },
  });
}
