import { type Sensitivity, sobol } from '../../../analysis/sobol/sobol.ts';
import { type Block, figures, table } from '../../../charts/blocks.ts';
import { cautionsOn, INDEX_MEANINGS, NOISE, ranked, sensitivityChart } from '../../../charts/sensitivity.ts';
import type { Estimate } from '../../../math/statistics.ts';
import { type RangeOptions, runStudy } from './study.ts';

export default (address: string, options: RangeOptions & { measure: string }): Promise<void> =>
  runStudy(address, options, (scenario, inputs) => sobol(scenario, { ...inputs, measure: options.measure }), show);

const showShare = ({ value, low, high }: Estimate) => `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;

function show(found: Sensitivity): Block[] {
  const { noise, samples, runs } = found;
  const rows = ranked(found).map(([name, { first, total }]) => [name, showShare(first), showShare(total)]);
  const count = (number: number) => number.toLocaleString('en');
  return [
    figures([sensitivityChart(found)]),
    '',
    table([...rows, [NOISE, '', showShare(noise)]], ['parameter', 'first-order', 'total']),
    '',
    INDEX_MEANINGS,
    `From ${count(samples)} points, in ${count(runs)} runs. More --samples give narrower intervals.`,
    ...cautionsOn(found),
  ];
}
