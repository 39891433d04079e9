import { type Block, isLine } from '../blocks.ts';
import type { Chart } from '../chart.ts';
import { drawablePart } from '../scale.ts';
import { type Line, plainText, spansOf } from '../text.ts';
import { withAttributes } from './elements.ts';
import { PAGE_STYLE } from './page-style.ts';
import { plotChart } from './plot.ts';

/** What a command found, ready to be saved for others to read. */
export interface Presentation {
  readonly title: string;
  readonly about?: string;
  readonly blocks: readonly Block[];
  /** The command that reproduces it. */
  readonly command: string;
  /** The software that made it. */
  readonly versions: string;
}

/** Two fit side by side on a laptop, and one is still legible on a phone. */
const CHART_SIZE = { width: 440, height: 250 };
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/** One HTML page that needs no script and no other file. `document` only supplies the elements. */
export function pageOf({ title, about, blocks, command, versions }: Presentation, document: Document): string {
  function tag(name: string, attributes: Record<string, string>, ...children: (Node | string)[]): HTMLElement {
    const element = withAttributes(document.createElement(name), attributes);
    for (const child of children) element.append(child);
    return element;
  }
  const spans = (line: Line) =>
    spansOf(line).map(({ text, style }) => (style ? tag('span', { class: style }, text) : text));

  function figure(chart: Chart): HTMLElement {
    const drawing = plotChart(chart, { document, ...CHART_SIZE, titled: false });
    const isHeaded = blocks.some((block) => !isLine(block) && block.kind === 'heading' && block.title === chart.title);
    const caption = tag(
      'figcaption',
      {},
      tag('b', {}, chart.title),
      ' ',
      tag('small', {}, drawablePart(chart).note ?? ''),
    );
    return tag('figure', {}, isHeaded ? '' : caption, drawing);
  }

  function layOut(block: Block): HTMLElement[] {
    if (isLine(block)) return plainText(block) ? [tag('p', {}, ...spans(block))] : [];
    switch (block.kind) {
      case 'heading':
        return [tag('h2', {}, block.title, ' ', tag('small', {}, block.aside))];
      case 'charts':
        return block.charts.length > 0 ? [tag('div', { class: 'figures' }, ...block.charts.map(figure))] : [];
      case 'verbatim':
        return [tag('pre', {}, ...block.lines.flatMap((line) => [...spans(line), '\n']))];
      case 'table': {
        const head = block.header ? [tag('tr', {}, ...block.header.map((cell) => tag('th', {}, cell)))] : [];
        const rows = block.rows.map((row) => tag('tr', {}, ...row.map((cell) => tag('td', {}, ...spans([cell])))));
        return [tag('div', { class: 'table', tabindex: '0' }, tag('table', {}, ...head, ...rows))];
      }
    }
  }

  const main = tag(
    'main',
    {},
    tag('header', {}, tag('h1', {}, title), tag('p', {}, about ?? '')),
    ...blocks.flatMap(layOut),
    tag(
      'footer',
      {},
      tag('h2', {}, 'Reproduce this ', tag('small', {}, versions)),
      tag('pre', {}, tag('kbd', {}, command)),
    ),
  );
  // linkedom does not escape the text of a title element, as it does that of any other.
  const escapedTitle = tag('span', {}, title).innerHTML;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escapedTitle}</title>
<style>${PAGE_STYLE}</style>
${main.outerHTML}
</html>
`;
}
