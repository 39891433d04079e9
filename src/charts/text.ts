import type { Estimate } from '../math/statistics.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

/** Styles stay apart from text until it is printed, so that text can be escaped and its width measured. */
export interface Span {
  readonly text: string;
  readonly style?: Style;
}

export type Line = string | readonly (string | Span)[];

export const styled = (style: Style | undefined, text: string): Span => ({ text, style });

export const spansOf = (line: Line): Span[] =>
  [line].flat().map((part) => (typeof part === 'string' ? { text: part } : part));

export const plainText = (line: Line): string =>
  spansOf(line)
    .map(({ text }) => text)
    .join('');

/** Aligns rows of cells in columns, indented. */
export function columns(rows: readonly (readonly (string | Span)[])[]): Line[] {
  const widths: number[] = [];
  const width = (cell: string | Span) => plainText([cell]).length;
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, width(cell));
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => width(cell) > 0);
    return row
      .slice(0, last + 1)
      .flatMap((cell, at) => ['  ', cell, ' '.repeat(at < last ? widths[at] - width(cell) : 0)]);
  });
}

/** A number for people to read: rounded to `digits` significant ones, but never within its whole part. */
export function formatNumber(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size === 0 || !Number.isFinite(value)) return String(value);
  if (size >= 1e7 || size < 1e-4) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** Such as "0.5 (0.4 to 0.6)". An interval that is unknown, or too narrow to show, is left out. */
export function showInterval({ value, low = Number.NaN, high = Number.NaN }: Partial<Estimate> & { value: number }) {
  // As many digits as show the interval's width to about two.
  const digits = high > low && high - low < Infinity ? Math.log10(Math.max(-low, high) / (high - low)) + 2 : 4;
  const [middle, from, to] = [value, low, high].map((number) => formatNumber(number, Math.min(6, Math.ceil(digits))));
  if ([low, high].some(Number.isNaN) || from === to) return middle;
  if (low === -Infinity && high < Infinity) return `at most ${to}`;
  if (high === Infinity && low > -Infinity) return `at least ${from}`;
  return `${middle} (${from} to ${to})`;
}

/** Made when first needed, since that loads locale data. */
let listFormat: Intl.ListFormat | undefined;

/** "a, b and c". */
export function listOf(items: readonly string[]): string {
  listFormat ??= new Intl.ListFormat('en-GB');
  return listFormat.format(items);
}

/** Three digits, or as many more as keep a time such as 14.96 from passing for the end of a round. */
export function formatTime(time: number, digits = 3): string {
  const text = formatNumber(time, digits);
  return Number.isInteger(Number(text)) && Number(text) !== time && digits < 15 ? formatTime(time, digits + 1) : text;
}

const MOST_COMPONENTS_SHOWN = 4;

export function showValue(value: number | readonly number[], labels?: readonly string[]): string {
  if (typeof value === 'number') return formatNumber(value);
  const shown = value
    .slice(0, MOST_COMPONENTS_SHOWN)
    .map((number, index) => (labels ? `${labels[index]}: ` : '') + formatNumber(number));
  return `[${shown.join(', ')}${value.length > shown.length ? `, … ${value.length - shown.length} more` : ''}]`;
}

/** Control characters but tab and newline, and those that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** The escapes are those of JSON, so a JSON document keeps its meaning. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
