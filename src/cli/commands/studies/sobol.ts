import { type Sensitivity, sobol } from '../../../analysis/sobol/sobol.ts';
import { type Block, figures, table } from '../../../charts/blocks.ts';
import { type Chart, intervals } from '../../../charts/chart.ts';
import type { Estimate } from '../../../math/statistics.ts';
import { type RangeOptions, runStudy } from './study.ts';

export default (address: string, options: RangeOptions & { measure: string }): Promise<void> =>
  runStudy(address, options, (scenario, inputs) => sobol(scenario, { ...inputs, measure: options.measure }), show);

const NOISE = '(noise)';

const showShare = ({ value, low, high }: Estimate) => `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;

function show({ measure, indices, noise, isHeavyTailed, samples, runs, cutShort }: Sensitivity): Block[] {
  const ranked = Object.entries(indices).sort(([, a], [, b]) => b.total.value - a.total.value);
  const chart: Chart = {
    title: `what drives ${measure}`,
    note: 'Sobol indices, with 95% intervals',
    x: { label: 'share of variance', covers: [0, 1] },
    y: { label: '' },
    layers: [
      intervals(
        ranked.map(([name, { first }]) => [name, first]),
        'first-order',
      ),
      intervals([...ranked.map(([name, { total }]) => [name, total] as const), [NOISE, noise]], 'total'),
    ],
  };
  const rows = ranked.map(([name, { first, total }]) => [name, showShare(first), showShare(total)]);
  const count = (number: number) => number.toLocaleString('en');
  return [
    figures([chart]),
    '',
    table([...rows, [NOISE, '', showShare(noise)]], ['parameter', 'first-order', 'total']),
    '',
    'First-order: its effect alone. Total: with its interactions. Noise: what is due to the seed.',
    `From ${count(samples)} points, in ${count(runs)} runs. More --samples give narrower intervals.`,
    ...(isHeavyTailed
      ? ['A few extreme runs carry most of the variance. Narrow the ranges, or measure a bounded series.']
      : []),
    ...(cutShort > 0 ? [`${count(cutShort)} runs diverged or stopped early. Their last values count.`] : []),
  ];
}
