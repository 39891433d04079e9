import { extent, spread } from '../../../charts/chart.ts';
import { componentsOf, MOST_MEASURED } from '../../../charts/series.ts';
import { describeTrend } from '../../../charts/trend.ts';
import { mapValues } from '../../../kernel/copy.ts';
import { RunError } from '../../../kernel/errors.ts';
import type { Series } from '../../../kernel/recording/series.ts';
import { run } from '../../../scenario/simulation.ts';
import type { View } from '../../view.ts';
import { futureOf } from './futures.ts';

export interface Ending {
  readonly value: number;
  /** The range over the last quarter of the run. */
  readonly swing: number;
  readonly trend: string;
}

/** How each component of each series ends, or why the run has no ending. */
export type Endings = Readonly<Record<string, readonly Ending[]>> | 'diverged' | 'failed';

/** A run stops itself only at 1e100. Long before, its size is a thousandfold and still doubles in a quarter of the run. */
function runsAway(early: readonly number[], late: readonly number[]): boolean {
  const [before, after] = [early, late].map((values) => extent(values.map(Math.abs))[1]);
  const first = early.find((value) => Math.abs(value) > 0) ?? Infinity;
  return after > 2 * before && after > 1000 * Math.max(1, Math.abs(first));
}

function endingOf({ times }: Series, values: number[], until: number): Ending {
  const late = values.filter((_value, index) => times[index] >= 0.75 * until);
  const trend = runsAway(values.slice(0, values.length - late.length), late)
    ? 'diverged'
    : describeTrend({ times, values });
  return { value: values.at(-1) ?? Number.NaN, swing: spread(late), trend };
}

export function endings(view: View): Endings {
  const { scenario, inputs } = futureOf(view);
  try {
    const { series, diverged } = run(scenario, inputs);
    if (diverged) return 'diverged';
    const endingsOf = (one: Series) =>
      componentsOf(one)
        .slice(0, MOST_MEASURED)
        .map((values) => endingOf(one, values, inputs.until));
    return mapValues(series, (one) => endingsOf(one));
  } catch (error) {
    if (error instanceof RunError) return 'failed';
    throw error;
  }
}
