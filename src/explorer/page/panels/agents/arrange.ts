import { fitScale } from '../../../../charts/scale.ts';
import { clamp } from '../../../../math/bounds.ts';
import type { Column, Dots } from '../../../worker/agents/dots.ts';

/** A labelled place on an axis, from 0 at its start to 1 at its end. */
export interface Tick {
  readonly at: number;
  readonly text: string;
}

export interface Ruler {
  readonly label: string;
  readonly ticks: readonly Tick[];
}

/** Where each dot goes, from 0 to 1 across and up, or NaN for nowhere. */
export interface Arrangement {
  readonly across: readonly number[];
  readonly up: readonly number[];
  readonly rulers?: { readonly x: Ruler; readonly y: Ruler };
}

type Direction = 'x' | 'y';

const MOST_BANDS = 12;
/** The share of a bin's width that its dots take up. */
const FILL = 0.7;
/** So few dots fit one above another. Jittered, they would look like a scatter plot. */
const MOST_IN_LINE = 25;
/** Beyond this the axis is symlog, since on a linear one an outlier would squeeze all other dots together. */
const EXPLOSIVE = 1e6;

/** A hash of agent and direction, from -0.5 to 0.5, so that jitter looks random but holds still between frames. */
function jitter(id: number, direction: Direction): number {
  let bits = 2 * id + Number(direction === 'y');
  for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return bits / 2 ** 32;
}

const evenTicks = (texts: readonly string[]): Tick[] =>
  texts.map((text, index) => ({ at: index / (texts.length - 1), text: text.replace(/^-/, '−') }));

const isWholeNow = ({ isWhole, values }: Column) => isWhole && values.every((value) => !(value % 1));

/** A few whole numbers are drawn as categories are, each with room of its own. */
function banded(column: Column): Column {
  const [low, high] = column.range;
  if (column.categories || !isWholeNow(column) || !(high - low < MOST_BANDS && high >= low)) return column;
  const categories = Array.from({ length: high - low + 1 }, (_, index) => String(low + index));
  return { ...column, categories, values: column.values.map((value) => value - low) };
}

interface Placing {
  ruler: Ruler;
  places: number[];
  bins: number;
  /** Each whole number has a bar of its own, which stands on it rather than between two edges. */
  isTally?: boolean;
  /** How far dots may be spread about their places, so as not to hide one another. */
  blur: number;
}

function along(column: Column, mostTicks: number): Placing {
  const { label, values, categories, range } = banded(column);
  if (categories) {
    const bins = categories.length;
    const centre = (index: number) => (index + 0.5) / bins;
    const ruler = { label, ticks: categories.map((text, index) => ({ at: centre(index), text })) };
    return { ruler, places: values.map(centre), bins, blur: FILL / bins };
  }
  const scale = range.some((end) => Number.isFinite(end) && Math.abs(end) > EXPLOSIVE) ? 'symlog' : 'linear';
  const { ticks, place } = fitScale({ label, scale }, range, mostTicks);
  const unit = isWholeNow(column) && scale === 'linear' ? place(1) - place(0) : 0;
  const intervals = ticks.length - 1;
  const [wholeSteps, mostBins] = [Math.round(1 / unit), intervals * (intervals > 5 ? 5 : 10)];
  return {
    ruler: { label: scale === 'symlog' ? `${label} (log scale)` : label, ticks: evenTicks(ticks) },
    places: values.map(place),
    bins: Math.min(wholeSteps, mostBins),
    isTally: wholeSteps <= mostBins,
    blur: FILL * unit,
  };
}

/** A dot histogram: each bar is a stack of its agents, sorted by colour. */
function histogram({ ids, x, colour, size, term: { label } }: Dots, mostTicks: number): Arrangement {
  const { ruler, places, bins, isTally } = along(x, mostTicks);
  const last = isTally ? bins : bins - 1;
  // The allowance keeps a value on the edge between two bins from falling either way.
  const binOf = (index: number) => clamp(Math.floor(places[index] * bins + 1e-9), 0, last);
  const counts = Array(last + 1).fill(0);
  const ranks = Array(ids.length).fill(Number.NaN);
  const order = [...ids.keys()].sort((a, b) => (colour ? colour.values[b] - colour.values[a] : 0));
  for (const index of order) if (Number.isFinite(places[index])) ranks[index] = counts[binOf(index)]++;

  const agentsPerDot = size / (ids.length || 1);
  const heights = fitScale({ label }, [0, Math.max(4, ...counts) * agentsPerDot], 5);
  const fill = ids.length > MOST_IN_LINE ? FILL : 0;
  return {
    across: ids.map((id, index) => (binOf(index) + (isTally ? 0 : 0.5) + fill * jitter(id, 'x')) / bins),
    up: ranks.map((rank) => heights.place((rank + 0.5) * agentsPerDot)),
    rulers: { x: ruler, y: { label, ticks: evenTicks(heights.ticks) } },
  };
}

export function arrange(dots: Dots, width: number): Arrangement {
  const { layout, ids } = dots;
  const mostTicks = Math.max(4, Math.floor(width / 55));
  if (layout === 'histogram') return histogram(dots, mostTicks);
  if (layout === 'network') {
    const [across, up] = [dots.x, dots.y].map(({ values, range: [low, high] }) =>
      values.map((value) => (high > low ? (value - low) / (high - low) : 0.5)),
    );
    return { across, up };
  }
  const axes = { x: along(dots.x, mostTicks), y: along(dots.y, 8) };
  const spread = (direction: Direction) =>
    axes[direction].places.map((place, index) => place + axes[direction].blur * jitter(ids[index], direction));
  return { across: spread('x'), up: spread('y'), rulers: { x: axes.x.ruler, y: axes.y.ruler } };
}
