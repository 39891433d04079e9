import type { Threshold } from '../claims/threshold.ts';
import { type Chart, curveWithBand, extent, heightsOf, type Layer } from './chart.ts';
import { formatNumber } from './text.ts';

const VERDICTS = { refuted: 'broken', holds: 'holds', inconclusive: 'neutral' } as const;

/** What was measured at each value tried, by its verdict, and where the verdict flips. */
export function thresholdChart(claim: string, { parameter, flip, steps }: Threshold): Chart {
  const measured = curveWithBand(
    steps.map(({ at }) => at),
    steps.map((step) => step.measured),
    'measured',
  ).map((layer): Layer => ({ ...layer, meaning: 'actual' }));
  const verdicts = (['refuted', 'holds', 'inconclusive'] as const).flatMap((label): Layer[] => {
    const own = steps.filter(({ verdict }) => verdict === label);
    const [x, y] = [own.map(({ at }) => at), own.map((step) => step.measured.value)];
    return own.length > 0 ? [{ kind: 'points', label, meaning: VERDICTS[label], x, y, small: true }] : [];
  });
  const y = extent(measured.flatMap(heightsOf));
  const marker: Layer[] = flip
    ? [{ kind: 'line', reference: true, label: 'flip', x: [flip.value, flip.value], y }]
    : [];
  return {
    title: claim,
    ...(flip && { note: `flips between ${formatNumber(flip.low)} and ${formatNumber(flip.high)}` }),
    x: { label: parameter },
    y: { label: 'measured value' },
    layers: [...measured, ...marker, ...verdicts],
  };
}
