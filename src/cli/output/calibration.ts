import type { Calibration, Fitted } from '../../analysis/calibration/calibrate.ts';
import type { Observed } from '../../analysis/calibration/observations.ts';
import type { HeldOutTest, Prediction } from '../../analysis/calibration/predictions.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { type Chart, curveWithBand, type Trace } from '../../charts/chart.ts';
import { formatNumber, type Line, styled } from '../../charts/text.ts';
import { mapValues } from '../../kernel/copy.ts';
import { type Estimate, indexOfLargest } from '../../math/statistics.ts';
import { settingText } from '../../scenario/command.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';

const MOST_CHARTS = 8;
const MOST_MISSES = 3;

/** With enough digits to tell the ends apart. */
function showSpan({ value, low, high }: Estimate): [value: string, span: string] {
  const digits = Math.min(12, Math.max(4, 2 + Math.ceil(Math.log10(Math.abs(value) / (high - low || Infinity))) || 4));
  return [formatNumber(value, digits), `${formatNumber(low, digits)} to ${formatNumber(high, digits)}`];
}

const showSetting = (setting: Record<string, number>) =>
  Object.entries(setting)
    .map(([name, value]) => `${name}=${formatNumber(value)}`)
    .join(', ');

export function showCalibration(found: Calibration): Block[] {
  const { series, heldOut, fits, eventLogs } = found;
  const charts = Object.entries(series).map(([name, prediction]) => fitChart(name, prediction, found));
  return [
    figures(charts.slice(0, MOST_CHARTS)),
    ...(charts.length > MOST_CHARTS ? [`  ${charts.length - MOST_CHARTS} more series are fitted, but not drawn.`] : []),
    ...(fits ? showFit(found) : showMisfit(found)),
    ...eventLogs.map((name) => `  ${name} is taken as a log of every event, so its times are fitted too.`),
    ...(heldOut && fits
      ? [
          heading(`Held out, from time ${heldOut.from}`, 'means over those times; one test at 99% for all series'),
          table(Object.entries(heldOut.tests).map(showTest), ['', 'observed', 'predicted', '95% of runs', 'the fit']),
        ]
      : []),
  ];
}

function fitChart(title: string, { times, observed, predicted }: Prediction, { heldOut, fits }: Calibration): Chart {
  const points = (label: string, isMeant: (time: number) => boolean): Trace[] => {
    const [x, y] = [times, observed].map((values) => values.filter((_, at) => isMeant(times[at])));
    return x.length > 0 ? [{ kind: 'points', label, x, y, small: true }] : [];
  };
  const from = heldOut?.from ?? Infinity;
  return {
    title,
    note: `the band holds 95% of the ${fits ? 'fitted' : 'nearest'} runs`,
    x: { label: 'time' },
    y: { label: title },
    layers: [
      ...curveWithBand(times, predicted, fits ? 'fitted runs' : 'nearest runs'),
      ...points('observed', (time) => time < from),
      ...points('held out', (time) => time >= from),
    ],
  };
}

function showFit({ fitted, solutions, draws, noise, departures, tooSmooth, runs }: Calibration): Block[] {
  const all = Object.entries(fitted);
  const rows = all.map(([name, one]) => {
    const [value, span] = showSpan(one);
    return [name, styled(one.identified ? 'bold' : 'dim', value), span, styled('yellow', remarkOn(one))];
  });
  const isRidge = all.some(([, { confoundedWith }]) => confoundedWith.length > 0);
  return [
    heading('Fitted', `${runs} runs; the intervals allow for the noise of the observed history`),
    table(rows, ['', 'best', '95% interval', '']),
    ...(solutions.length > 1 && !isRidge
      ? ['', '  Separate settings fit the data:', ...solutions.map((one) => `    ${showSetting(one)}`)]
      : []),
    ...(isRidge
      ? ['', '  To tell them apart, fix one with --set, or add data from times when other models were deployed.']
      : []),
    ...(draws.length === 0
      ? ['  The ridge could not be followed to its ends, so this fit cannot be used to predict.']
      : []),
    ...Object.entries(noise).map(
      ([name, size]) =>
        `  ${name} is taken to have a measurement error of ${formatNumber(size, 2)}, beyond the scenario's own noise.`,
    ),
    ...Object.entries(departures).map(
      ([name, time]) =>
        `  ${name} may leave the scenario's course near time ${formatNumber(time)}. That may be chance, but the intervals allow for it.`,
    ),
    ...tooSmooth.flatMap((name): Line[] => [
      [
        styled(
          'yellow',
          `  The observed ${name} is far smoother than every fitted run, so only its course fits, not its noise.`,
        ),
      ],
      "  The intervals rest on the scenario's noise. Fit or --set what governs that, or check whether the data are averages.",
    ]),
  ];
}

function remarkOn({ identified, confoundedWith, edge }: Fitted): string {
  if (confoundedWith.length > 0) return `not identified: the data cannot tell it from ${confoundedWith.join(', ')}`;
  if (!identified) return 'not identified: the data do not narrow it to one place';
  return edge ? `cut short by the ${edge} end of its range` : '';
}

function showMisfit({ undecided, reason, fitted, series, heldOut }: Calibration): Block[] {
  const nearest = mapValues(fitted, ({ value }) => value);
  const atEnds = Object.keys(fitted).filter((name) => {
    const { value, low, high } = fitted[name];
    return Math.min(value - low, high - value) < (high - low) / 100;
  });
  const misses = Object.entries(series).map(([name, { times, observed, predicted }]) => {
    const sizes = predicted.map(({ value, low, high }, at) =>
      times[at] < (heldOut?.from ?? Infinity) && observed[at] !== value
        ? Math.abs(observed[at] - value) / (high - low)
        : 0,
    );
    const at = indexOfLargest(sizes);
    const verdict = predicted[at].value > observed[at] ? 'overpredicts' : 'underpredicts';
    const row = [`${name} at time ${formatNumber(times[at])}`, formatNumber(observed[at]), ...showSpan(predicted[at])];
    return { size: sizes[at], row: [...row, verdict] };
  });
  const worst = misses
    .sort((a, b) => b.size - a.size || 0)
    .filter(({ size }, rank) => rank === 0 || (rank < MOST_MISSES && size > 0.5));
  return [
    '',
    [styled('red', undecided ? 'No fit was found.' : 'No setting fits.'), ` ${reason}`],
    `The nearest is ${showSetting(nearest)}, which is no estimate.`,
    ...atEnds.map((name) => `There ${name} is at an end of its range, so a wider one may help.`),
    heading('Largest misses'),
    table(
      worst.map(({ row }) => row),
      ['', 'observed', 'predicted', '95% of runs', 'the scenario'],
    ),
  ];
}

const showTest = ([name, { verdict, observed, predicted }]: [string, HeldOutTest]) => [
  name,
  formatNumber(observed),
  ...showSpan(predicted),
  styled(verdict === 'agrees' ? 'green' : 'red', verdict),
];

/** A saved run counts only as data, which may surprise whoever made it with other inputs. */
export function showOtherInputs(
  observed: Observed,
  path: string,
  scenario: Scenario,
  inputs: RunOptions,
  fitted: readonly string[],
): Line[] {
  const { scenario: name, params = {}, interventions } = observed as Partial<ResultData>;
  if (name !== scenario.name) return [];
  const own = resolveParams(scenario.params, inputs.params);
  const others = Object.entries(params)
    .filter(([key, value]) => !fitted.includes(key) && `${value}` !== `${toStored(own.get(key)?.value)}`)
    .map(([key, value]) => `${key}=${settingText(value)}`);
  return [
    ...(others.length > 0 ? [`${path} was run with ${others.join(', ')}. To fit with the same, use --set.`] : []),
    ...(interventions && !inputs.interventions
      ? [`${path} was run with interventions. To replay them, use --deployments or --intervene.`]
      : []),
  ];
}
