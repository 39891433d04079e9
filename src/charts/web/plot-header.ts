import { formatNumber } from '../text.ts';
import { type Attributes, SVG, withAttributes } from './elements.ts';

const LINE_HEIGHT = 18;
/** A generous mean, since text cannot be measured outside a browser. */
export const CHARACTER_WIDTH = 6.6;
const SWATCH_WIDTH = 18;
const RAMP = { steps: 64, widest: 260 };

/** How a legend shows one label. */
export interface Key {
  readonly label: string;
  readonly kind: 'line' | 'points' | 'band';
  readonly colour: string;
  readonly dashes?: string;
  readonly opacity?: number;
}

/** The title and legend of a figure, laid out in rows. Plot's own are HTML, and would be lost from an SVG file. */
export class Header {
  readonly element: SVGElement;
  private rows = 0;

  constructor(
    private readonly document: Document,
    private readonly width: number,
  ) {
    this.element = withAttributes(document.createElementNS(SVG, 'g'), { 'text-anchor': 'start' });
  }

  get height(): number {
    return this.rows * LINE_HEIGHT;
  }

  addText(text: string, attributes: Attributes): void {
    const most = Math.floor(this.width / CHARACTER_WIDTH);
    for (const line of text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, 'g')) ?? []) {
      this.rows++;
      this.write(line, 0, attributes);
    }
  }

  addKeys(keys: readonly Key[]): void {
    let x = Infinity;
    for (const { label, kind, colour, dashes = 'none', opacity = 1 } of keys) {
      const needed = SWATCH_WIDTH + 5 + label.length * CHARACTER_WIDTH;
      if (x + needed > this.width) [x, this.rows] = [0, this.rows + 1];
      const y = this.height - LINE_HEIGHT / 2;
      const stroke = { stroke: colour, 'stroke-width': 2, 'stroke-dasharray': dashes, opacity };
      if (kind === 'line') this.draw('path', { d: `M${x},${y}h${SWATCH_WIDTH}`, ...stroke });
      else if (kind === 'points') this.draw('circle', { cx: x + SWATCH_WIDTH - 6, cy: y, r: 4.5, fill: colour });
      else this.draw('rect', { x, y: y - 5, width: SWATCH_WIDTH, height: 10, fill: colour, opacity: 0.3 });
      this.write(label, x + SWATCH_WIDTH + 5);
      x += needed + 14;
    }
  }

  /** `valueAt` a share of the way along it is the inverse of the scale that shades the cells. */
  addRamp(valueAt: (share: number) => number, colourOf: (value: number) => string): void {
    this.rows += 2;
    const width = Math.min(RAMP.widest, this.width);
    const step = width / RAMP.steps;
    for (let at = 0; at < RAMP.steps; at++) {
      const fill = colourOf(valueAt(at / (RAMP.steps - 1)));
      this.draw('rect', { x: at * step, y: this.height - LINE_HEIGHT - 12, width: step + 0.5, height: 12, fill });
    }
    ['start', 'middle', 'end'].forEach((anchor, at) => {
      this.write(formatNumber(valueAt(at / 2), 3), (at * width) / 2, { 'text-anchor': anchor });
    });
  }

  private write(text: string, x: number, attributes: Attributes = {}): void {
    this.draw('text', { x, y: this.height - 5, ...attributes }).textContent = text;
  }

  private draw(tag: string, attributes: Attributes): Element {
    return this.element.appendChild(withAttributes(this.document.createElementNS(SVG, tag), attributes));
  }
}
