import type { Analysis, Equilibrium, StablePoint } from '../analysis/equilibria/findings.ts';
import { type Curve, positionOn } from '../analysis/equilibria/landscape.ts';
import { clamp } from '../math/bounds.ts';
import { median } from '../math/statistics.ts';
import type { Chart, Layer } from './chart.ts';
import type { Meaning } from './palette.ts';
import { formatNumber, showValue } from './text.ts';

export interface Labelled {
  label: string;
  meaning: Meaning;
  point: Equilibrium;
  remark?: string;
}

const MOST_NAMED = 4;

/** A number to the precision that its margin allows. What is 0 but for rounding, beside `magnitude`, shows as 0. */
export function showRounded(value: number, margin: number, magnitude = 0): string {
  if (Math.abs(value) < 1e-9 * magnitude) return '0';
  if (!(margin > 0 && margin < Infinity)) return formatNumber(value);
  const place = Math.floor(Math.log10(margin)) - 1;
  const rounded = Math.round(value / 10 ** place) * 10 ** place;
  return formatNumber(rounded, clamp(Math.floor(Math.log10(Math.abs(rounded))) - place + 1, 1, 10));
}

/** Such as "0.133 ± 0.004", "1 to 1.5" or "slope = 2 ± 0.1, intercept = 3 ± 0.4". */
export function showPlace(
  { model, low, high, isStretch }: Pick<Equilibrium, 'model' | 'low' | 'high'> & { isStretch?: boolean },
  names: readonly string[],
): string {
  const magnitude = Math.max(1, ...model.map(Math.abs));
  const parts = model.slice(0, MOST_NAMED).map((value, index) => {
    const margin = Math.max(high[index] - value, value - low[index]);
    const isExact = !(margin > 1e-7 * Math.abs(value) + 1e-12 * magnitude);
    const show = (number: number) => showRounded(number, isExact ? 0 : margin, isExact ? magnitude : 0);
    if (isStretch && !isExact)
      return [...new Set([low, high].map((end) => showRounded(end[index], margin / 10, margin)))].join(' to ');
    return isExact || !Number.isFinite(margin) ? show(value) : `${show(value)} ± ${showRounded(margin, margin)}`;
  });
  if (model.length === 1 && names[0] === 'model') return parts[0];
  const more = model.length > MOST_NAMED ? [`and ${model.length - MOST_NAMED} more`] : [];
  return [
    ...parts.map((part, index) => `${names[index]} ${part.includes(' to ') ? 'from' : '='} ${part}`),
    ...more,
  ].join(', ');
}

export const showModel = (model: readonly number[]) => {
  const magnitude = Math.max(1, ...model.map(Math.abs));
  const tidy = model.map((value) => (Math.abs(value) < 1e-12 * magnitude ? 0 : value));
  return showValue(tidy.length === 1 ? tidy[0] : tidy);
};

/** A refit gains there, by more than is rounding error beside the risks around it. */
export function isUnstable({ isStable, gap }: Equilibrium, { curve }: Pick<Analysis, 'curve'>): boolean {
  const risks = curve?.points.map(({ risk }) => risk.value) ?? [0];
  return !isStable && gap.value > 1e-6 * median(risks.map((risk) => Math.abs(risk - risks[0])));
}

function remarkOn(point: StablePoint): string {
  const { attracting, contraction, contractionMargin: margin, isBorderline, isStretch } = point;
  if (isStretch) return 'a stretch';
  const kind = isBorderline ? 'may attract or repel' : attracting ? 'attracts' : 'repels';
  if (!Number.isFinite(contraction)) return kind;
  const factor = showRounded(contraction, Math.max(margin, Math.min(0.1, Math.abs(contraction - 1)), 1e-5));
  return `${kind} (×${factor}${margin >= 0.01 ? ` ± ${formatNumber(margin, 2)}` : ''} a round)`;
}

export function labelledPoints(analysis: Analysis): Labelled[] {
  const { stable, nash, optimal, ties, platforms } = analysis;
  const optima = optimal ? [optimal, ...ties] : [];
  const onOptimum = ({ onBounds, isStretch }: Equilibrium) =>
    [
      ...(isStretch ? ['a stretch'] : []),
      ...(onBounds.length > 0 ? ['on a bound'] : []),
      ...(ties.length > 0 ? ['tied'] : []),
    ].join('; ');
  return [
    ...stable.map((point) => ({
      label: 'stable',
      meaning: 'stable' as const,
      point,
      remark: remarkOn(point) + (isUnstable(point, analysis) ? '; but a refit gains on fresh data' : ''),
    })),
    ...(nash ? [{ label: 'Nash', meaning: 'nash' as const, point: nash }] : []),
    ...optima.map((point) => ({
      label: platforms.length > 1 ? 'joint optimum' : 'optimal',
      meaning: 'optimal' as const,
      point,
      remark: onOptimum(point),
    })),
  ];
}

export function riskChart(curve: Curve, marked: Labelled[], names: readonly string[], future?: Meaning): Chart {
  const { from, to, points } = curve;
  const x = points.map(({ position }) => position);
  const [y, low, high] = (['value', 'low', 'high'] as const).map((part) => points.map(({ risk }) => risk[part]));
  const marks = [...new Map(marked.map(({ label, meaning }) => [label, meaning]))].map(([label, meaning]): Layer => {
    const own = marked.filter((one) => one.label === label).map(({ point }) => point);
    const positions = own.map(({ model }) => positionOn(curve, model) ?? Number.NaN);
    return { kind: 'points', label, meaning, x: positions, y: own.map(({ risk }) => risk.value) };
  });
  return {
    title: 'performative risk',
    ...(from.length > 1 && { note: `from ${showModel(from)} at 0 to ${showModel(to)} at 1` }),
    x: { label: from.length > 1 ? 'position' : names[0] },
    y: { label: 'risk' },
    layers: [{ kind: 'band', meaning: future, x, low, high }, { kind: 'line', meaning: future, x, y }, ...marks],
  };
}
