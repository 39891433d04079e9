import type { Equilibria, Equilibrium, StablePoint } from '../analysis/equilibria/findings.ts';
import { type Curve, positionOn } from '../analysis/equilibria/landscape.ts';
import type { Chart, Layer } from './chart.ts';
import { formatNumber, showValue } from './text.ts';

export interface Labelled {
  label: string;
  point: Equilibrium;
  remark?: string;
}

const MOST_NAMED = 4;

/** A number to the precision that its margin allows. What is 0 but for rounding, beside `magnitude`, shows as 0. */
export function showRounded(value: number, margin: number, magnitude = 0): string {
  if (Math.abs(value) < 1e-9 * magnitude) return '0';
  if (!(margin > 0 && margin < Infinity)) return formatNumber(value);
  const unit = 10 ** (Math.floor(Math.log10(margin)) - 1);
  return formatNumber(Math.round(value / unit) * unit);
}

/** Such as "0.133 ± 0.004", "1 to 1.5" or "slope 2 ± 0.1, intercept 3 ± 0.4". */
export function showPlace(
  { model, low, high, isStretch }: Pick<Equilibrium, 'model' | 'low' | 'high'> & { isStretch?: boolean },
  names: readonly string[],
): string {
  const magnitude = Math.max(1, ...model.map(Math.abs));
  const parts = model.slice(0, MOST_NAMED).map((value, index) => {
    const margin = Math.max(high[index] - value, value - low[index]);
    const isExact = !(margin > 1e-6 * Math.abs(value) + 1e-12 * magnitude);
    const show = (number: number) => showRounded(number, isExact ? 0 : margin, isExact ? magnitude : 0);
    if (isStretch && !isExact) return [...new Set([low, high].map((end) => formatNumber(end[index], 3)))].join(' to ');
    return isExact || margin === Infinity ? show(value) : `${show(value)} ± ${formatNumber(margin, 2)}`;
  });
  if (model.length === 1 && names[0] === 'model') return parts[0];
  const more = model.length > MOST_NAMED ? [`and ${model.length - MOST_NAMED} more`] : [];
  return [...parts.map((part, index) => `${names[index]} ${part}`), ...more].join(', ');
}

export const showModel = (model: readonly number[]) => {
  const magnitude = Math.max(1, ...model.map(Math.abs));
  const tidy = model.map((value) => (Math.abs(value) < 1e-12 * magnitude ? 0 : value));
  return showValue(tidy.length === 1 ? tidy[0] : tidy);
};

function remarkOn({ attracting, contraction, isStable, isStretch }: StablePoint): string {
  const factor = !Number.isFinite(contraction) ? '' : ` (×${Number(contraction.toFixed(2))} a round)`;
  const isNeutral = Math.abs(contraction - 1) < 1e-3;
  const kind = attracting ? 'attracts' : isNeutral ? 'neither attracts nor repels' : 'repels';
  return `${isStretch ? 'a stretch' : kind + factor}${isStable ? '' : '; fails the held-out check'}`;
}

export function labelledPoints({ stable, nash, optimal, ties, platforms }: Equilibria): Labelled[] {
  const optima = optimal ? [optimal, ...ties] : [];
  const onOptimum = ({ onBounds, isStretch }: Equilibrium) =>
    [
      ...(isStretch ? ['a stretch'] : []),
      ...(onBounds.length > 0 ? ['on a bound'] : []),
      ...(ties.length > 0 ? ['tied'] : []),
    ].join('; ');
  return [
    ...stable.map((point) => ({ label: 'stable', point, remark: remarkOn(point) })),
    ...(nash ? [{ label: 'Nash', point: nash }] : []),
    ...optima.map((point) => ({
      label: platforms.length > 1 ? 'joint optimum' : 'optimal',
      point,
      remark: onOptimum(point),
    })),
  ];
}

export function riskChart(curve: Curve, marked: Labelled[], names: readonly string[]): Chart {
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
    x: { label: from.length > 1 ? 'position' : names[0] },
    y: { label: 'risk' },
    layers: [{ kind: 'band', x, low, high }, { kind: 'line', x, y }, ...marks],
  };
}
