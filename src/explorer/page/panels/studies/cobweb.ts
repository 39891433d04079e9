import { type Chart, extent, type Layer } from '../../../../charts/chart.ts';
import { FUTURES } from '../../../../charts/palette.ts';

/** `future` is undefined where there is no fork. */
const nameOf = (future?: number) => FUTURES[future ?? -1] ?? { label: 'this run', meaning: 'actual' as const };

/** The path of a cobweb plot, which alternates between the curve and the diagonal. */
function staircase(values: readonly number[], future?: number): Layer {
  const corners = values.flatMap((value) => [value, value]);
  return { kind: 'line', ...nameOf(future), x: corners.slice(0, -1), y: corners.slice(1) };
}

const diagonal = (ends: readonly number[]): Layer => ({
  kind: 'line',
  reference: true,
  label: 'no change',
  x: ends,
  y: ends,
});

/** The retraining map: the refit under each deployed model. The run's path is drawn while it stays near the curve. */
export function responseChart(
  curve: { deployed: number[]; refit: number[] },
  stable: number[],
  path: readonly number[],
  future?: number,
): Chart {
  const ends = extent(curve.deployed);
  const room = 2 * (ends[1] - ends[0]);
  const departure = path.findIndex((model) => !(model >= ends[0] - room && model <= ends[1] + room));
  return {
    title: 'response curve',
    note: 'What retraining would deploy next, once the agents have settled under each model. Where it meets the diagonal, a model is stable.',
    x: { label: 'deployed model' },
    y: { label: 'next model' },
    layers: [
      diagonal(ends),
      { kind: 'line', label: 'refit', meaning: 'neutral', x: curve.deployed, y: curve.refit },
      staircase(departure < 0 ? path : path.slice(0, departure), future),
      { kind: 'points', label: 'stable', meaning: 'stable', x: stable, y: stable },
    ],
  };
}

/** Each value of a series against the one before. It needs no learning problem. */
export const returnChart = (name: string, paths: readonly (readonly number[])[]): Chart => ({
  title: `cobweb of ${name}`,
  x: { label: name },
  y: { label: `next ${name}` },
  layers: [
    diagonal(extent(paths.flat())),
    ...paths.flatMap((path, index): Layer[] => {
      const future = paths.length > 1 ? index : undefined;
      // The futures share their past, which is drawn once, as the baseline's.
      const parting = path.findIndex((value, at) => value !== paths[0][at]);
      const own = index === 0 ? path : path.slice(parting < 0 ? -2 : Math.max(0, parting - 1));
      const rounds: Layer = { kind: 'points', ...nameOf(future), small: true, x: own.slice(0, -1), y: own.slice(1) };
      return [rounds, staircase(own, future)];
    }),
  ],
});
