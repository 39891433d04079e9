import { type Chart, extent, type Layer } from '../../../../charts/chart.ts';

/** The path of a cobweb plot, which alternates between the curve and the diagonal. */
function staircase(values: readonly number[]): Layer {
  const corners = values.flatMap((value) => [value, value]);
  return { kind: 'line', label: 'this run', x: corners.slice(0, -1), y: corners.slice(1) };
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
      { kind: 'line', label: 'refit', x: curve.deployed, y: curve.refit },
      staircase(departure < 0 ? path : path.slice(0, departure)),
      { kind: 'points', label: 'stable', x: stable, y: stable },
    ],
  };
}

/** Each value of a series against the one before. It needs no learning problem. */
export const returnChart = (name: string, path: readonly number[]): Chart => ({
  title: `cobweb of ${name}`,
  x: { label: name },
  y: { label: `next ${name}` },
  layers: [
    diagonal(extent(path)),
    { kind: 'points', label: 'one round', x: path.slice(0, -1), y: path.slice(1) },
    staircase(path),
  ],
});
