import type { Chart } from '../../../../charts/chart.ts';
import { InputError, unknownName } from '../../../../kernel/errors.ts';
import { evenlySpaced } from '../../../../math/vectors.ts';
import { real } from '../../../../scenario/param.ts';
import type { Control, Description } from '../../../worker/describe.ts';
import type { Output } from '../../state/remote.ts';

const INTERVALS = 16;
/** Beyond this, a few explosive runs would leave all the others one colour. */
const EXPLOSIVE = 1e4;

export interface GridAxis {
  readonly name: string;
  readonly levels: readonly number[];
}

export interface Cell {
  readonly x: number;
  readonly y: number;
  readonly ending: Output<'ending'>;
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
  if (!control)
    throw new InputError(
      unknownName(
        'parameter',
        name,
        controls.map((one) => one.name),
      ),
    );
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

export function phaseChart(
  across: GridAxis,
  up: GridAxis,
  cells: readonly Cell[],
  series: string,
  measure: 'value' | 'swing',
): Chart {
  const values = cells.map(({ ending }) => ending[series]?.[measure] ?? Number.NaN);
  const isExplosive = values.some((value) => Math.abs(value) > EXPLOSIVE);
  const what = measure === 'value' ? `final ${series}` : `late swing of ${series}`;
  return {
    title: what,
    x: { label: across.name, covers: across.levels },
    y: { label: up.name, covers: up.levels },
    layers: [
      {
        kind: 'heat',
        x: cells.map(({ x }) => x),
        y: cells.map(({ y }) => y),
        value: values,
        scale: isExplosive ? 'symlog' : 'linear',
      },
    ],
  };
}
