import type { Slice } from '../../../analysis/optimize/confirmation.ts';
import { type Optimum, optimize } from '../../../analysis/optimize/optimize.ts';
import { type Block, figures, heading, table } from '../../../charts/blocks.ts';
import { type Chart, curveWithBand, intervals } from '../../../charts/chart.ts';
import { formatNumber, styled } from '../../../charts/text.ts';
import { count } from '../../../scenario/param.ts';
import { type Stored, untilParam } from '../../../scenario/resolve.ts';
import { showEstimate, showMean } from '../../output/estimate.ts';
import { optional, type RangeOptions, runStudy } from './study.ts';

type Options = RangeOptions & Partial<Record<'maximize' | 'minimize' | 'at' | 'replicates', string>>;

export default function optimizeCommand(address: string, options: Options): Promise<void> {
  const { maximize, minimize } = options;
  const at = optional(untilParam, options.at, '--at');
  const replicates = optional(count(0), options.replicates, '--replicates');
  const own = { maximize, minimize, at, replicates };
  return runStudy(address, options, (scenario, inputs) => optimize(scenario, { ...inputs, ...own }), show);
}

const shown = (value: Stored) => (typeof value === 'number' ? formatNumber(value, 5) : String(value));

function show(optimum: Optimum): Block[] {
  const { measure, goal, best, value, indifferent, rivals, slices, isSettled, runs, ruledOut, cutShort, missing } =
    optimum;
  const rows = Object.entries(best.params).map(([name, one]) => [
    name,
    styled('bold', shown(one)),
    remarkOn(name, optimum),
  ]);
  const isFlat = indifferent.length === Object.keys(slices).length;
  const others = rivals.map(({ params, value }) => [
    Object.entries(params)
      .map(([name, one]) => `${name}=${shown(one)}`)
      .join(' '),
    showEstimate(value),
  ]);
  const remarks = [
    isFlat && 'The best cannot be told from the rest. Give more --replicates, or wider ranges.',
    !isSettled && 'Fresh seeds kept showing a better setting, so this may not be the best. Give more --samples.',
    cutShort > 0 && `At the best, ${cutShort} runs diverged or stopped early. Their last values count.`,
    optimum.unstopped > 0 &&
      `At the best, ${optimum.unstopped} runs had not stopped by the end, and count with that time. Give a later --until.`,
    missing > 0 && `At the best, ${missing} runs ended on no finite number, and are left out of the mean.`,
    ruledOut > 0 && `${ruledOut} runs ended on no finite number, which rules their settings out.`,
  ];
  return [
    figures(Object.entries(slices).map(([name, slice]) => sliceChart(name, slice, optimum))),
    heading(
      `The ${goal === 'maximize' ? 'greatest' : 'least'} ${measure} found`,
      `in ${runs.toLocaleString('en')} runs`,
    ),
    table(rows),
    '',
    [
      `There ${measure} ends at `,
      styled('bold', showMean(value, 2)),
      ', a mean over fresh seeds with its 95% interval.',
    ],
    ...remarks.filter((remark) => remark !== false),
    ...(others.length > 0 && !isFlat ? ['', 'These distant settings cannot be told from it:', table(others)] : []),
    '',
    `Replay: ${best.replay}`,
  ];
}

function remarkOn(name: string, { best, edges, indifferent, slices }: Optimum): string {
  if (indifferent.includes(name)) return 'cannot be told from any other value';
  const tied = slices[name].points.filter(({ at, isTied }) => isTied && at !== best.params[name]);
  const edge =
    Object.hasOwn(edges, name) && `on the ${edges[name]} edge of its range, so a better value may lie beyond`;
  return [edge, tied.length > 0 && `cannot be told from ${tied.map(({ at }) => shown(at)).join(', ')}`]
    .filter(Boolean)
    .join('; ');
}

function sliceChart(name: string, { points, scale }: Slice, { measure, best, slices }: Optimum): Chart {
  const note = `means with 95% intervals${Object.keys(slices).length > 1 ? '; the rest at their best' : ''}`;
  const title = `${measure} by ${name}`;
  const isBest = ({ at }: Slice['points'][number]) => String(at) === String(best.params[name]);
  if (scale === 'list') {
    const named = points.map((point) => [shown(point.at) + (isBest(point) ? ' (best)' : ''), point.value] as const);
    return { title, note, x: { label: measure }, y: { label: '' }, layers: [intervals(named)] };
  }
  const [x, marked] = [points.map(({ at }) => Number(at)), points.filter(isBest)];
  const values = points.map(({ value }) => value);
  return {
    title,
    note,
    x: { label: name, scale },
    y: { label: measure },
    layers: [
      ...curveWithBand(x, values).map((layer) => (layer.kind === 'line' ? { ...layer, dotted: true } : layer)),
      {
        kind: 'points',
        label: 'best',
        meaning: 'optimal',
        x: marked.map(({ at }) => Number(at)),
        y: marked.map(({ value }) => value.value),
      },
    ],
  };
}
