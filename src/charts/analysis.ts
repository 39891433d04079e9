import type { Analysis, Equilibrium } from '../analysis/equilibria/analyze.ts';
import { type Curve, positionOn } from '../analysis/equilibria/landscape.ts';
import type { Chart, Layer } from './chart.ts';
import { formatNumber, showValue } from './text.ts';

export interface Labelled {
  label: string;
  point: Equilibrium;
  remark?: string;
}

export const showModel = (model: readonly number[]) => showValue(model.length === 1 ? model[0] : model);

export function labelledPoints({ stable, nash, optimal, platforms }: Analysis): Labelled[] {
  const remarkOn = ({ attracting, contraction, isStable }: Analysis['stable'][number]) =>
    `${attracting ? 'attracts' : 'does not attract'} (×${formatNumber(contraction, 2)})${isStable ? '' : '; fails the held-out check'}`;
  return [
    ...stable.map((point) => ({ label: 'stable', point, remark: remarkOn(point) })),
    ...(nash ? [{ label: 'Nash', point: nash }] : []),
    ...(optimal ? [{ label: platforms.length > 1 ? 'joint optimum' : 'optimal', point: optimal }] : []),
  ];
}

export function riskChart(curve: Curve, marked: Labelled[]): Chart {
  const { from, to, points } = curve;
  const x = points.map(({ position }) => position);
  const [y, low, high] = (['value', 'low', 'high'] as const).map((part) => points.map(({ risk }) => risk[part]));
  const marks = [...new Set(marked.map(({ label }) => label))].map((label): Layer => {
    const own = marked.filter((one) => one.label === label).map(({ point }) => point);
    const positions = own.map(({ model }) => positionOn(curve, model) ?? Number.NaN);
    return { kind: 'points', label, x: positions, y: own.map(({ risk }) => risk.value) };
  });
  return {
    title: 'performative risk',
    ...(from.length > 1 && { note: `from ${showModel(from)} at 0 to ${showModel(to)} at 1` }),
    x: { label: from.length > 1 ? 'position' : 'model' },
    y: { label: 'risk' },
    layers: [{ kind: 'band', x, low, high }, { kind: 'line', x, y }, ...marks],
  };
}
