import type { Path } from '../../analysis/paths/linear-fits.ts';
import { InputError } from '../../kernel/errors.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { distance, mean, type Vector } from '../../math/vectors.ts';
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
      return [...misses, changeOverShorter(path, steps), driftOf(path, steps)];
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
