import type { Analysis } from '../../analysis/equilibria/analyze.ts';
import type { Move } from '../../analysis/probe/measures.ts';
import { type Labelled, labelledPoints, riskChart, showModel } from '../../charts/analysis.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { showEstimate } from './estimate.ts';

const MOST_MEANS_SHOWN = 3;

export function showAnalysis(analysis: Analysis): Block[] {
  const { settling, curve, sensitivity, reason, reached } = analysis;
  if (reached) {
    const row = [reached.risk, reached.gap, reached.easiness].map(showEstimate);
    return [
      heading('The model on which a run ends', '95% intervals over seeds'),
      table([row], ['risk', 'stability gap', 'easiness']),
      '',
      reason ?? '',
    ];
  }
  if (!settling || !curve) return ['', reason ?? ''];
  const points = labelledPoints(analysis);
  return [
    figures([riskChart(curve, points)]),
    heading('Equilibria', `95% intervals; agents heard for ${settling.span} round(s) after waiting ${settling.wait}`),
    table(points.map(pointRow), ['', 'model', 'risk', 'stability gap', 'easiness']),
    ...absences(analysis).map((text) => `  ${text}`),
    ...showDeviations(points),
    heading('Sensitivity', 'Wasserstein distance moved by the data, per unit moved by the model'),
    `  ${showEstimate(sensitivity)}`,
    ...showMoves(analysis.moves),
    ...showMap(analysis),
  ];
}

function pointRow({ label, point: { model, low, high, risk, gap, easiness }, remark = '' }: Labelled) {
  const margin = Math.max(...model.flatMap((value, index) => [high[index] - value, value - low[index]]));
  const place = margin > 0 ? `${showModel(model)} ± ${formatNumber(margin, 2)}` : showModel(model);
  return [label, styled('bold', place), ...[risk, gap, easiness].map(showEstimate), remark];
}

const absences = ({ stable, jumps, reason, nashReason }: Analysis): string[] => [
  ...(stable.length === 0 ? ['No isolated stable point was found.'] : []),
  ...jumps.map(
    (model) => `At ${formatNumber(model)} the refit jumps over the deployed model, so that is not a stable point.`,
  ),
  ...(nashReason ? [`No Nash equilibrium was found. ${nashReason}`] : []),
  ...(reason ? [`No optimum was found. ${reason}`] : []),
];

function showDeviations(points: Labelled[]): Block[] {
  const rows = points.flatMap(({ label, point: { deviations = [], risks = [] } }) =>
    deviations.map(({ platform, to, gain }, player) => [
      player === 0 ? label : '',
      platform,
      showEstimate(risks[player]),
      showModel(to),
      showEstimate(gain),
    ]),
  );
  if (rows.length === 0) return [];
  return [heading('Deviating alone'), table(rows, ['from', 'platform', 'own risk', 'best reply', 'gain'])];
}

function showMoves({ firstRefit, stableToOptimal }: Analysis['moves']): Block[] {
  const row = (name: string, move?: Move) =>
    move ? [[name, ...[move.offline, move.deployed, move.learning, move.steering].map(showEstimate)]] : [];
  return [
    heading('Changing the model', "offline is the new model's risk on the old model's data"),
    table(
      [...row('first refit', firstRefit), ...row('stable to optimal', stableToOptimal)],
      ['', 'offline', 'deployed', 'learning', 'steering'],
    ),
  ];
}

function showMap({ map }: Analysis): Block[] {
  const movement = (path: string) => Math.abs((map.at(-1)?.means[path]?.value ?? 0) - map[0].means[path].value);
  const paths = Object.keys(map[0].means)
    .sort((a, b) => movement(b) - movement(a))
    .slice(0, MOST_MEANS_SHOWN);
  const isScalar = map[0].model.length === 1;
  const rows = map.map(({ model, refit, means, gap }) => [
    showModel(model),
    ...paths.map((path) => (means[path] ? showEstimate(means[path]) : '')),
    ...(isScalar ? [showEstimate(refit[0]), showEstimate(gap)] : []),
  ]);
  const header = ['deployed', ...paths.map((path) => `mean ${path}`), ...(isScalar ? ['refit', 'stability gap'] : [])];
  return [heading('Distribution map'), table(rows, header)];
}
