import { fitScale } from '../../charts/scale.ts';
import type { Column, Dots } from '../worker/dots.ts';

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

const BINS_BETWEEN_TICKS = 5;
/** Beyond this, a linear axis would show one outlier and a smudge. */
const EXPLOSIVE = 1e6;

/** From -0.5 to 0.5, always the same for one agent and direction, and with no pattern for the eye to find. */
const jitter = (id: number, direction: 'x' | 'y') =>
  (Math.abs(1e4 * Math.sin(1 + id * (direction === 'x' ? 1.7 : 2.3))) % 1) - 0.5;

function along(
  { name, values, categories, range }: Column,
  ids: readonly number[],
  direction: 'x' | 'y',
  mostTicks: number,
) {
  if (categories) {
    const centre = (index: number) => (index + 0.5) / categories.length;
    return {
      ruler: { label: name, ticks: categories.map((text, index) => ({ at: centre(index), text })) },
      places: values.map((value, index) => centre(value + 0.7 * jitter(ids[index], direction))),
    };
  }
  const scale = range.some((end) => Number.isFinite(end) && Math.abs(end) > EXPLOSIVE) ? 'symlog' : 'linear';
  const { ticks, place } = fitScale({ label: name, scale }, range, mostTicks);
  // Whole numbers would hide one another.
  const blur = values.every(Number.isInteger) ? Math.min(0.06, 0.5 * (place(range[0] + 1) - place(range[0]))) : 0;
  return {
    ruler: {
      label: scale === 'symlog' ? `${name} (log scale)` : name,
      ticks: ticks.map((text, index) => ({ at: index / (ticks.length - 1), text: text.replace(/^-/, '−') })),
    },
    places: values.map((value, index) => place(value) + blur * jitter(ids[index], direction)),
  };
}

/** A histogram whose bars are heaps of the agents themselves, sorted by colour. */
function heaps({ ids, x, colour, size, population }: Dots, mostTicks: number): Arrangement {
  const { ruler, places } = along(x, ids, 'x', mostTicks);
  const bins = x.categories?.length ?? BINS_BETWEEN_TICKS * (ruler.ticks.length - 1);
  const binOf = (index: number) => Math.max(0, Math.min(bins - 1, Math.floor(places[index] * bins)));
  const counts = Array(bins).fill(0);
  const ranks = Array(ids.length).fill(Number.NaN);
  const order = [...ids.keys()].sort((a, b) => (colour ? colour.values[b] - colour.values[a] : 0));
  for (const index of order) if (Number.isFinite(places[index])) ranks[index] = counts[binOf(index)]++;

  const agentsPerDot = size / (ids.length || 1);
  const heights = fitScale({ label: population }, [0, Math.max(4, ...counts) * agentsPerDot], 5);
  return {
    across: ids.map((id, index) =>
      x.categories ? places[index] : (binOf(index) + 0.5 + 0.7 * jitter(id, 'x')) / bins,
    ),
    up: ranks.map((rank) => heights.place((rank + 0.5) * agentsPerDot)),
    rulers: {
      x: ruler,
      y: {
        label: population,
        ticks: heights.ticks.map((text, index, all) => ({ at: index / (all.length - 1), text })),
      },
    },
  };
}

export function arrange(dots: Dots, width: number): Arrangement {
  const { layout, ids } = dots;
  const mostTicks = Math.max(4, Math.floor(width / 55));
  if (layout === 'histogram') return heaps(dots, mostTicks);
  if (layout === 'network') {
    const [across, up] = [dots.x, dots.y].map(({ values, range: [low, high] }) =>
      values.map((value) => (high > low ? (value - low) / (high - low) : 0.5)),
    );
    return { across, up };
  }
  const [x, y] = [along(dots.x, ids, 'x', mostTicks), along(dots.y, ids, 'y', 8)];
  return { across: x.places, up: y.places, rulers: { x: x.ruler, y: y.ruler } };
}
