import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { clamp } from '../../../../math/bounds.ts';
import type { Loop } from '../../../../scenario/loop/words.ts';

/** In pixels, as `loop.css` has them. */
const FONTS = { label: '600 13px system-ui, sans-serif', note: '11px system-ui, sans-serif' };
export const LINE_HEIGHT = 14;
/** An arrow's label has two lines, with room for any count, so that nothing moves as the run plays. */
const WIDEST_COUNT = '8,888,888';
/** The diagram may shrink this far to fit its card, and then scrolls. */
const SMALLEST_SCALE = 0.8;
/** It runs from left to right if it need not shrink more than this. */
const COMFORTABLE_SCALE = 0.92;

const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;

function widthOf(texts: readonly string[], font: string): number {
  ruler.font = font;
  return Math.max(0, ...texts.map((text) => ruler.measureText(text).width));
}

/** "1,200 samples" has its count above its noun. */
export const linesOf = (label: string): string[] => label.replace(' ', '\n').split('\n');

/** A quadratic B-spline, which starts and ends where the polyline does. */
function pathThrough([first, ...rest]: readonly Point[]): string {
  const curves = rest.slice(0, -1).map(({ x, y }, at) => {
    const next = rest[at + 1];
    const end = at === rest.length - 2 ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  return `M${first.x},${first.y}${curves.join('')}`;
}

function laidOut({ boxes, arrows }: Loop, rankdir: 'LR' | 'TB') {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 14, edgesep: 12, ranksep: 30, marginx: 4, marginy: 4 });
  // Cycles are broken by a search in order of insertion, so a loop starts at its platform.
  const ordered = boxes.toSorted((a, b) => Number(b.kind === 'platform') - Number(a.kind === 'platform'));
  for (const { id, label, notes, gaps } of ordered) {
    const remarks = [...notes, ...gaps];
    const width = 24 + Math.max(widthOf([label], FONTS.label), widthOf(remarks, FONTS.note));
    graph.setNode(id, { width, height: 12 + LINE_HEIGHT * (1 + remarks.length) });
  }
  const edges = arrows.map(({ from, to, traffic, label }) => {
    const width = widthOf([WIDEST_COUNT, ...linesOf(label)], FONTS.note);
    graph.setEdge(from, to, { width, height: 2 * LINE_HEIGHT, labelpos: 'c' }, traffic);
    return { v: from, w: to, name: traffic };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: boxes.map(({ id }) => ({ x: 0, y: 0, ...graph.node(id) })),
    arrows: edges.map((edge) => {
      const { x = 0, y = 0, points = [] } = graph.edge(edge);
      return { x, y, path: pathThrough(points) };
    }),
  };
}

/** Where each box and arrow goes, in the loop's own order, and the scale at which that fits in `room` pixels. */
export function placesOf(loop: Loop, room: number) {
  const [across, down] = [laidOut(loop, 'LR'), laidOut(loop, 'TB')];
  const places = across.width * COMFORTABLE_SCALE <= room ? across : down;
  return {
    ...places,
    scale: clamp(room / places.width, SMALLEST_SCALE, 1),
    leastWidth: Math.min(across.width, down.width),
  };
}
