import { chartsIn } from '../blocks.ts';
import type { Chart } from '../chart.ts';
import { SVG, withAttributes } from './elements.ts';
import type { Presentation } from './page.ts';
import { plotChart } from './plot.ts';

/** At 96 to the inch, a panel fills one column of a paper when scaled by four fifths. */
const PANEL = { width: 400, height: 260 };
const GAP = 24;
const MARGIN = 6;

/** A presentation's charts as one SVG file, black on white, in lettered panels two abreast. `document` must be XML. */
export function svgOf({ title: name, blocks, command, versions }: Presentation, document: Document): string {
  const charts = chartsIn(blocks);
  const across = Math.min(2, charts.length);
  const figure = document.createElementNS(SVG, 'svg');
  const add = (name: string) => figure.appendChild(document.createElementNS(SVG, name));
  add('desc').textContent = `${command}\n${versions}`;
  const background = add('rect');

  let [top, bottom] = [0, MARGIN - GAP];
  charts.forEach((chart, index) => {
    const title = titleOf(chart, charts.length > 1 ? index : undefined);
    const panel = figure.appendChild(plotChart({ ...chart, title }, { document, ...PANEL }));
    if (index % across === 0) top = bottom + GAP;
    bottom = Math.max(bottom, top + Number(panel.getAttribute('height')));
    withAttributes(panel, { x: MARGIN + (index % across) * (PANEL.width + GAP), y: top, overflow: 'visible' });
    withAttributes(panel, { 'font-family': 'Helvetica, Arial, sans-serif' });
  });
  const [width, height] = [2 * MARGIN + across * (PANEL.width + GAP) - GAP, bottom + MARGIN];
  withAttributes(background, { width, height, fill: '#fff' });
  withAttributes(figure, {
    xmlns: SVG,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    color: '#000',
    role: 'img',
    'aria-label': name,
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${figure.outerHTML}\n`;
}

/** A title that only repeats the axis is left to the paper's caption. */
function titleOf({ title, x, y }: Chart, index?: number): string {
  const letter = index === undefined ? '' : `(${index < 26 ? String.fromCharCode(97 + index) : index + 1}) `;
  return letter + (title === (y.label || x.label) ? '' : title);
}
