import { type Chart, extent } from '../../../../charts/chart.ts';
import { formatNumber } from '../../../../charts/text.ts';
import { InputError, unknownName } from '../../../../kernel/errors.ts';
import { median } from '../../../../math/statistics.ts';
import { evenlySpaced } from '../../../../math/vectors.ts';
import { real } from '../../../../scenario/param.ts';
import type { Control, Description } from '../../../worker/describe.ts';
import type { Ending, Endings } from '../../../worker/studies/endings.ts';
import type { Measure } from './choices.tsx';

const INTERVALS = 16;
/** Runs this many times the usual size would leave all the others one colour. */
const OUTSIZE = 30;

export interface GridAxis {
  readonly name: string;
  readonly levels: readonly number[];
}

export interface Cell {
  readonly x: number;
  readonly y: number;
  /** One for each future. */
  readonly runs: readonly Endings[];
}

type Shading = 'value' | 'swing';

export interface Grid {
  readonly axes: readonly [GridAxis, GridAxis];
  readonly cells: readonly Cell[];
}

/** An axis as the address writes it, around the default and the values that the scenario suggests. */
export function axisText(
  { name, initial, min = -Infinity, max = Infinity }: Control,
  { suggestions }: Description,
): string {
  const values = [initial, ...suggestions.flatMap(({ view }) => view[`set.${name}`] ?? [])];
  const reach = 2 * Math.max(...values.map((value) => Math.abs(Number(value)) || 0)) || 1;
  const [low, high] = max - min <= 4 * reach ? [min, max] : [Math.max(min, -reach), Math.min(max, reach)];
  return `${name}=${low}:${high}`;
}

export function parseAxis(text: string, controls: readonly Control[]): GridAxis {
  const [name, range = ''] = text.split('=');
  const control = controls.find((one) => one.name === name);
  const names = controls.map((one) => one.name);
  if (!control) throw new InputError(unknownName('parameter', name, names));
  const [low = '', high = ''] = range.split(':');
  const [from, to] = [low, high].map((end) =>
    real(0, { min: control.min, max: control.max }).parse(end, `Each end of ${name}`),
  );
  const round = (level: number) => (control.kind === 'count' ? Math.round(level) : Number(level.toPrecision(10)));
  return { name, levels: [...new Set(evenlySpaced(from, to, INTERVALS).map(round))] };
}

/** Every pair of levels, coarse to fine, so that the whole picture appears early. */
export function pointsOf(across: GridAxis, up: GridAxis): { x: number; y: number }[] {
  const coarseness = (column: number, row: number) => (column | row | INTERVALS) & -(column | row | INTERVALS);
  return across.levels
    .flatMap((x, column) => up.levels.map((y, row) => ({ x, y, order: coarseness(column, row) })))
    .sort((a, b) => b.order - a.order);
}

function endingIn(run: Endings, { series, component }: Measure): Ending {
  const none = { value: Number.NaN, swing: Number.NaN, trend: run === 'diverged' ? run : 'failed, or no value' };
  const ending = typeof run === 'string' ? undefined : run[series]?.[component];
  return ending && (Number.isFinite(ending.value) || ending.trend === 'diverged') ? ending : none;
}

/** A run that diverged is left unshaded, or it would leave all the others one colour. */
const shadeOf = (ending: Ending, shading: Shading) => (ending.trend === 'diverged' ? Number.NaN : ending[shading]);

const remarkOn = ({ trend, value }: Ending) =>
  trend === 'diverged' && Number.isFinite(value) ? `diverged: it reached ${formatNumber(value, 2)}` : trend;

function summaryOf(endings: readonly Ending[], values: readonly number[], what: string): string {
  const counts = [...new Set(endings.map(({ trend }) => trend))]
    .map((trend) => ({ trend, count: endings.filter((one) => one.trend === trend).length }))
    .sort((a, b) => b.count - a.count);
  const [least, greatest] = extent(values).map((end) => formatNumber(end, 3));
  const span = least === greatest ? `is ${least}` : `runs from ${least} to ${greatest}`;
  const range = values.some(Number.isFinite) ? `Over the shaded cells, the ${what} ${span}. ` : '';
  return `${range}How the ${endings.length} runs end: ${counts.map(({ trend, count }) => `${trend} (${count})`).join('; ')}.`;
}

/** For each future a map and a sentence. The maps share one key. */
export function phaseFindings(
  { axes, cells }: Grid,
  measure: Measure,
  shading: Shading,
  labelOf: (parameter: string) => string,
): { sentence: string; chart: Chart }[] {
  const futures = (cells[0]?.runs ?? []).map((_, future) => cells.map(({ runs }) => endingIn(runs[future], measure)));
  const shaded = futures
    .flatMap((endings) => endings.map((ending) => shadeOf(ending, shading)))
    .filter(Number.isFinite);
  const sizes = shaded.map(Math.abs);
  const scale = extent(sizes)[1] > OUTSIZE * Math.max(1, median(sizes)) ? 'symlog' : 'linear';
  const title = shading === 'value' ? `final ${measure.label}` : `late swing of ${measure.label}`;
  const [x, y] = axes.map(({ name, levels }) => ({ label: labelOf(name), covers: levels }));
  const note = scale === 'symlog' ? 'The shades are on a log scale.' : undefined;
  const places = { x: cells.map((cell) => cell.x), y: cells.map((cell) => cell.y) };
  return futures.map((endings) => {
    const [value, remarks] = [endings.map((ending) => shadeOf(ending, shading)), endings.map(remarkOn)];
    return {
      sentence: summaryOf(endings, value, title),
      chart: {
        title,
        note,
        x,
        y,
        layers: [{ kind: 'heat', ...places, value, remarks, scale, covers: extent(shaded) }],
      },
    };
  });
}
