import type { AnalysisOptions } from '../../analysis/equilibria/analyze.ts';
import type { Analysis } from '../../analysis/equilibria/findings.ts';
import type { Move, Stability } from '../../analysis/probe/measures.ts';
import { type Labelled, labelledPoints, riskChart, showModel, showPlace, showRounded } from '../../charts/analysis.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { spread } from '../../charts/chart.ts';
import { conclusionOf, onStable, STABLE_AND_OPTIMAL } from '../../charts/conclusion.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import type { Estimate } from '../../math/statistics.ts';
import { median } from '../../math/statistics.ts';

const MOST_MEANS_SHOWN = 3;
/** With more parameters, the points get a table with a row for each, up to `MOST_ROWS`. */
const [MOST_INLINE, MOST_ROWS] = [2, 20];
const MEASURES = ['risk', 'stability gap', 'easiness'];
const MEANINGS = [
  STABLE_AND_OPTIMAL,
  'Risk is the mean loss. The stability gap is what a refit would gain, and easiness is the risk less that gap.',
].map((text) => [styled('dim', `  ${text}`)]);

/** An estimate, without what is only rounding error beside `magnitude`. */
function showBeside({ value, low, high }: Estimate, magnitude: number): string {
  const margin = Math.max(high - value, value - low);
  const isExact = !(margin > 1e-9 * Math.max(magnitude, Math.abs(value)) && margin < Infinity);
  return isExact ? showRounded(value, 0, magnitude) : `${showRounded(value, margin)} ± ${showRounded(margin, margin)}`;
}

export function showFinding({ stable, optimal, names }: Parameters<Required<AnalysisOptions>['onFinding']>[0]): string {
  if (stable) return `So far, ${onStable({ stable, names })}.`;
  return optimal ? `So far, the least risk is at ${showPlace(optimal, names)}.` : '';
}

export function showAnalysis(analysis: Analysis): Block[] {
  const { curve, sensitivity, reached, names, stable } = analysis;
  const [first, ...rest] = conclusionOf(analysis);
  const conclusion = ['', [styled('bold', first)], ...rest];
  const points = labelledPoints(analysis);
  const risks = [reached, ...points.map(({ point }) => point), ...(curve?.points ?? [])].map((one) =>
    Math.abs(one?.risk.value ?? 0),
  );
  const magnitude = median(risks.filter((risk) => risk > 0));
  const show = (estimate: Estimate) => showBeside(estimate, magnitude || 0);
  const measuresOf = ({ risk, gap, easiness }: Stability) => [risk, gap, easiness].map(show);
  if (reached) {
    const rows = [
      ['where a run ends', ...measuresOf(reached)],
      ...stable.map((point) => ['stable', ...measuresOf(point)]),
    ];
    return [...conclusion, heading('Models', showMethod(analysis)), table(rows, ['', ...MEASURES]), ...MEANINGS];
  }
  if (!curve) return conclusion;

  const isInline = names.length <= MOST_INLINE;
  const columnOf = (index: number) => (one: Labelled) => showParameter(one, index);
  const rows = points.map((one) => [
    one.label,
    ...(isInline ? names.map((_, index) => styled('bold', columnOf(index)(one))) : []),
    ...measuresOf(one.point),
    one.remark ?? '',
  ]);
  const byParameter = names.slice(0, MOST_ROWS).map((name, index) => [name, ...points.map(columnOf(index))]);
  const more = names.length > MOST_ROWS ? [`  --json gives the other ${names.length - MOST_ROWS} parameters.`] : [];
  return [
    ...conclusion,
    figures([riskChart(curve, points, names)]),
    heading('Equilibria', showMethod(analysis)),
    ...(points.length > 0 ? [table(rows, ['', ...(isInline ? names : []), ...MEASURES])] : []),
    ...(points.length > 0 && !isInline
      ? ['', table(byParameter, ['', ...points.map(({ label }) => label)]), ...more]
      : []),
    ...showEnds(analysis),
    `  Searched: ${showRegion(analysis)}.`,
    ...MEANINGS,
    ...showDeviations(points, show),
    heading('Sensitivity', 'Wasserstein distance moved by the data, per unit moved by the model'),
    `  ${showBeside(sensitivity, 1)}`,
    ...showMoves(analysis.moves, show),
    ...showMap(analysis, show),
  ];
}

type Show = (estimate: Estimate) => string;

function showParameter({ point }: Labelled, index: number): string {
  const [model, low, high] = [point.model, point.low, point.high].map((part) => [part[index]]);
  return showPlace({ ...point, model, low, high }, ['model']);
}

const showMethod = ({ settling, horizon }: Analysis) =>
  `95% intervals; samples taken ${settling ? `for ${settling.span} round(s) after a burn-in of ${settling.wait}` : `from round ${horizon?.rounds}`}`;

function showEnds({ stable, names }: Analysis): string[] {
  const between = ({ low, high }: Estimate) =>
    [low, high].map((end) => showRounded(end, (high - low) / 4)).join(' and ');
  const where = (end: Estimate) => (end.low < end.high ? `between ${between(end)}` : `at ${formatNumber(end.value)}`);
  return stable.flatMap(({ ends = [] }) =>
    ends.map(
      ([lower, upper], index) =>
        `  ${names.length > 1 ? `Along ${names[index]}, the` : 'The'} stretch begins ${where(lower)}, and ends ${where(upper)}.`,
    ),
  );
}

function showRegion({ region, names }: Analysis): string {
  const ranges = region.map((ends) => ends.map((end) => formatNumber(end, 3)).join(' to '));
  if (new Set(ranges).size === 1) return `${names.length > 1 ? 'each parameter' : names[0]} from ${ranges[0]}`;
  if (names.length <= MOST_INLINE) return ranges.map((range, index) => `${names[index]} from ${range}`).join(', ');
  const ends = region.flat();
  return `a box within ${formatNumber(Math.min(...ends), 3)} to ${formatNumber(Math.max(...ends), 3)}`;
}

function showDeviations(points: Labelled[], show: Show): Block[] {
  const rows = points.flatMap(({ label, point: { deviations = [], risks = [] } }) =>
    deviations.map(({ platform, to, gain }, player) => [
      player === 0 ? label : '',
      platform,
      show(risks[player]),
      showModel(to),
      show(gain),
    ]),
  );
  if (rows.length === 0) return [];
  return [heading('Deviating alone'), table(rows, ['from', 'platform', 'own risk', 'best reply', 'gain'])];
}

function showMoves({ firstRefit, stableToOptimal }: Analysis['moves'], show: Show): Block[] {
  const row = (name: string, move?: Move) =>
    move ? [[name, ...[move.offline, move.deployed, move.learning, move.steering].map(show)]] : [];
  return [
    heading('Changing the model', "the new model's risk on the old data (offline), and on its own (deployed)"),
    table(
      [...row('first refit', firstRefit), ...row('stable to optimal', stableToOptimal)],
      ['', 'offline', 'deployed', 'learning', 'steering'],
    ),
    [
      styled(
        'dim',
        '  Learning is the change in risk that the old data show. Steering is the rest, which comes from how people respond.',
      ),
    ],
  ];
}

function showMap({ map }: Analysis, show: Show): Block[] {
  const valuesOf = (path: string) => map.map(({ means }) => means[path]?.value ?? 0);
  const paths = Object.keys(map[0].means)
    .sort((a, b) => spread(valuesOf(b)) - spread(valuesOf(a)))
    .slice(0, MOST_MEANS_SHOWN);
  const isScalar = map[0].model.length === 1;
  const rows = map.map(({ model, refit, means, gap }) => [
    showModel(model),
    ...paths.map((path) => (means[path] ? showBeside(means[path], Math.max(1, ...valuesOf(path).map(Math.abs))) : '')),
    ...(isScalar ? [showBeside(refit[0], spread(map.map((entry) => entry.model[0]))), show(gap)] : []),
  ]);
  const header = ['deployed', ...paths.map((path) => `mean ${path}`), ...(isScalar ? ['refit', 'stability gap'] : [])];
  return [heading('Distribution map', 'the data that each of five models brings about'), table(rows, header)];
}
