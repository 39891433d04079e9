export type DecimalMark = '.' | ',';

/** What one cell says under each convention: NaN where it is no number, and two values for the likes of 1,234. */
export type Readings = Record<DecimalMark, number>;

const MISSING = new Set([
  '',
  '?',
  'NA',
  'N/A',
  'n/a',
  '#N/A',
  'NaN',
  'nan',
  'NULL',
  'null',
  '<NA>',
  'NaT',
  '\\N',
  '#NULL!',
]);

const TRUTHS = new Map([
  ...['true', 'wahr', 'vrai', 'verdadero'].map((word) => [word, 1] as const),
  ...['false', 'falsch', 'faux', 'falso'].map((word) => [word, 0] as const),
]);

/** Letter case counts here, because Nan and Na are names. */
export const isMissing = (cell: string): boolean => MISSING.has(cell.trim());

/** Among numbers, Python's None and the dot of Stata and SAS are missing too. Among words they may be categories. */
export const isMissingNumber = (cell: string): boolean => isMissing(cell) || /^\s*(None|\.)\s*$/.test(cell);

/** 1 for True and 0 for False, also as spreadsheets translate them. */
export const truthOf = (cell: string): number | undefined => TRUTHS.get(cell.trim().toLowerCase());

/** Bytes that are not valid text all decode to this one character, so different words could become equal. */
export const isUndecoded = (text: string): boolean => text.includes('\uFFFD');

/** A name without its letter case, stray spaces and the quotes that a space before them leaves in place. */
export const foldName = (text: string): string =>
  text
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replace(/\s+/g, ' ')
    .trim()
    .toUpperCase()
    .toLowerCase()
    .normalize('NFKC');

/** The form in which labels are compared: " Yes." equals "yes", and 1, 1.0 and 1,0 are the same. */
export function normalizeLabel(text: string): string {
  const label = foldName(text)
    .replace(/^−/, '-')
    .replace(/(?<=[\p{L}\d])\.$/u, '');
  // NumPy saves 1 as 1.000000000000000000e+00.
  if (/^-?\d\.\d+e[+-]0\d$/.test(label)) return String(Number(label));
  const decimal = /^([+-]?\d+)[.,](\d+)$/.exec(label);
  // 1,000 may be a thousand. The rest is rewritten as text, since long identifiers would round together as numbers.
  if (!decimal || /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(label)) return label;
  const fraction = decimal[2].replace(/(?<!0)0+$/, '');
  return fraction ? `${decimal[1]}.${fraction}` : decimal[1];
}

function grammar(decimal: string, group: string): RegExp {
  // Thousands come in threes, or in twos before the last three as in India.
  const grouped = `[1-9]\\d{0,2}(?:[${group} '’]\\d{3})+|[1-9]\\d?(?:[${group}]\\d{2})+[${group}]\\d{3}`;
  return new RegExp(`^([+-]?)(\\d*|${grouped})(?:[${decimal}](\\d*))?(?:e([+-]?\\d+))?( ?%)?$`, 'i');
}

const CURRENCY = /(?<=^[-−+(]?)\p{Sc} ?| ?\p{Sc}(?=\)?$)/u;
const GRAMMARS = { '.': grammar('.', ','), ',': grammar(',', '.') };

function readAs(text: string, mark: DecimalMark): number {
  const [, sign, whole, fraction = '', exponent = '0', percent] = GRAMMARS[mark].exec(text) ?? [];
  if (!whole && !fraction) return Number.NaN;
  const value = Number(`${sign}${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** Reads a number as spreadsheets display it: grouped, as money, as a percentage or negative as (3) or 3-. */
export function readingsOf(cell: string): Readings {
  const text = cell
    .replace(/\s+/g, ' ')
    .trim()
    .replace(CURRENCY, '')
    .replace('−', '-')
    .replace(/^\((.*)\)$/, '-$1')
    .replace(/^(.*\d)-$/, '-$1');
  return { '.': readAs(text, '.'), ',': readAs(text, ',') };
}

export const isNumber = (cell: string): boolean => !Object.values(readingsOf(cell)).every(Number.isNaN);
