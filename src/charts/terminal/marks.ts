import { type Line, type Style, styled } from '../text.ts';

export const COLOURS: readonly Style[] = ['cyan', 'yellow', 'magenta', 'green', 'blue', 'red'];
/** Without colour, sets of points are told apart by shape. */
export const MARKS = ['●', '◆', '▲', '■', '✚', '○'];

/** The horizontal axis. Its numbers are centred under their ticks, and one that would touch its neighbour is left out. */
export function ruler(ticks: readonly string[], margin: number, spacing: number, label: string): Line[] {
  const rule = `${' '.repeat(margin)} └${ticks.map(() => '┬').join('─'.repeat(spacing - 1))} ${label}`;
  const numbers = ticks.reduce((line, tick, index) => {
    const column = Math.max(1, margin + 2 + index * spacing - (tick.length >> 1));
    return column > line.length ? line.padEnd(column) + tick : line;
  }, '');
  return [[styled('dim', rule)], [styled('dim', numbers)]];
}
