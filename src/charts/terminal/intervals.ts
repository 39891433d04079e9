import { clamp } from '../../math/bounds.ts';
import { type Axis, type Intervals, namesIn } from '../chart.ts';
import { fitScale } from '../scale.ts';
import { type Line, styled } from '../text.ts';
import { COLOURS, MARKS, ruler } from './marks.ts';

/** A row for each name and layer, then the axis and a key. */
export function drawIntervals(layers: readonly Intervals[], axis: Axis, width: number): Line[] {
  const names = namesIn(layers);
  const margin = 2 + Math.max(0, ...names.map(({ length }) => length));
  const room = Math.max(16, width - margin - 6 - axis.label.length);
  const values = [...layers.flatMap(({ x, low, high }) => [...x, ...low, ...high]), ...(axis.covers ?? [])];
  const { ticks, place } = fitScale(axis, values, Math.max(2, Math.floor(room / 8)));
  const spacing = Math.floor(room / (ticks.length - 1));
  const columnOf = (value: number) => Math.round(clamp(place(value), 0, 1) * spacing * (ticks.length - 1));
  const styleOf = (index: number) => [COLOURS[index % COLOURS.length], MARKS[index % MARKS.length]] as const;

  const rows = names.flatMap((name) =>
    layers.map((layer, index): Line => {
      const at = layer.names.indexOf(name);
      const centre = Number.isFinite(layer.x[at]) ? columnOf(layer.x[at]) : Number.NaN;
      // An interval that is open on one side runs to the edge.
      const [from, to] = [layer.low[at], layer.high[at]].map((end) => (Number.isNaN(end) ? centre : columnOf(end)));
      const [colour, mark] = styleOf(index);
      const whisker = () => `${' '.repeat(from)}${'─'.repeat(centre - from)}${mark}${'─'.repeat(to - centre)}`;
      const side = index === 0 ? `${name.padStart(margin)} ┤` : `${' '.repeat(margin)} │`;
      return [styled('dim', side), styled(colour, Number.isFinite(centre) ? whisker() : '')];
    }),
  );
  const key = layers.flatMap(({ label }, index) => {
    const [colour, mark] = styleOf(index);
    return label ? styled(colour, `  ${mark} ${label}`) : [];
  });
  return [
    ...rows,
    ...ruler(ticks, margin, spacing, axis.label),
    ...(key.length > 0 ? [[' '.repeat(margin), ...key]] : []),
  ];
}
