import { type Chart, isPlanar } from './chart.ts';
import { drawChart } from './terminal/terminal.ts';
import { columns, type Line, type Span, styled } from './text.ts';

/** A piece of what a command has to say, which the terminal and a page each lay out in their own way. */
export type Block =
  | Line
  | { readonly kind: 'heading'; readonly title: string; readonly aside: string }
  | { readonly kind: 'table'; readonly header?: readonly string[]; readonly rows: readonly Row[] }
  | { readonly kind: 'charts'; readonly charts: readonly Chart[] }
  | { readonly kind: 'verbatim'; readonly lines: readonly Line[] };

type Row = readonly (string | Span)[];

export const heading = (title: string, aside = ''): Block => ({ kind: 'heading', title, aside });

export const table = (rows: readonly Row[], header?: readonly string[]): Block => ({ kind: 'table', header, rows });

export const figures = (charts: readonly Chart[]): Block => ({ kind: 'charts', charts });

/** Lines whose spaces align them. */
export const verbatim = (lines: readonly Line[]): Block => ({ kind: 'verbatim', lines });

export const isLine = (block: Block): block is Line => typeof block === 'string' || Array.isArray(block);

export const chartsIn = (blocks: readonly Block[]): Chart[] =>
  blocks.flatMap((block) => (!isLine(block) && block.kind === 'charts' ? block.charts : []));

export type LogAxes = 'x' | 'y' | 'xy';

/** The same blocks, with those axes of their curves and scatters logarithmic. */
export function onLogAxes(blocks: readonly Block[], axes: LogAxes | '' = ''): Block[] {
  const axisOf = (chart: Chart, name: 'x' | 'y') =>
    axes.includes(name) && chart.layers.every(isPlanar) ? { ...chart[name], scale: 'log' as const } : chart[name];
  return blocks.map((block) =>
    !isLine(block) && block.kind === 'charts'
      ? figures(block.charts.map((chart) => ({ ...chart, x: axisOf(chart, 'x'), y: axisOf(chart, 'y') })))
      : block,
  );
}

/** As a terminal of that width shows it. */
export function linesOf(block: Block, width: number): readonly Line[] {
  if (isLine(block)) return [block];
  switch (block.kind) {
    case 'heading':
      return ['', [styled('bold', block.title), styled('dim', block.aside && `  ${block.aside}`)]];
    case 'table':
      return columns([...(block.header ? [block.header.map((cell) => styled('dim', cell))] : []), ...block.rows]);
    case 'charts':
      return block.charts.flatMap((chart) => ['', ...drawChart(chart, width)]);
    case 'verbatim':
      return block.lines;
  }
}
