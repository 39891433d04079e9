import type { Span, Style } from '../text.ts';

export type Dot = readonly [x: number, y: number];

export const DOTS_ACROSS = 2;
export const DOTS_DOWN = 4;

const BLANK_BRAILLE = 0x2800;
/** The bit of each dot of a braille character, by row and column. */
const BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];

interface Cell {
  dots: number;
  shade?: string;
  mark?: string;
  style?: Style;
}

/** A grid of characters, drawn on in dots counted from the top left. A mark hides dots, and dots hide shading. */
export class Canvas {
  private readonly cells: Cell[][];

  constructor(columns: number, rows: number) {
    this.cells = Array.from({ length: rows }, () => Array.from({ length: columns }, () => ({ dots: 0 })));
  }

  dot([x, y]: Dot, style: Style): void {
    const cell = this.cellAt([x, y]);
    cell.dots |= BITS[y % DOTS_DOWN][x % DOTS_ACROSS];
    if (!cell.mark) cell.style = style;
  }

  mark(at: Dot, mark: string, style: Style): void {
    Object.assign(this.cellAt(at), { mark, style });
  }

  shade(at: Dot, style: Style): void {
    const cell = this.cellAt(at);
    cell.shade = '░';
    cell.style ??= style;
  }

  rows(): Span[][] {
    const character = ({ dots, shade = ' ', mark }: Cell) =>
      mark ?? (dots ? String.fromCharCode(BLANK_BRAILLE + dots) : shade);
    return this.cells.map((row) => row.map((cell) => ({ text: character(cell), style: cell.style })));
  }

  private cellAt([x, y]: Dot): Cell {
    return this.cells[Math.floor(y / DOTS_DOWN)][Math.floor(x / DOTS_ACROSS)];
  }
}

/** The dots of a straight line, with both its ends. */
export function segment([x0, y0]: Dot, [x1, y1]: Dot): Dot[] {
  const steps = Math.max(1, Math.abs(x1 - x0), Math.abs(y1 - y0));
  return Array.from({ length: steps + 1 }, (_, step) => [
    Math.round(x0 + ((x1 - x0) * step) / steps),
    Math.round(y0 + ((y1 - y0) * step) / steps),
  ]);
}
