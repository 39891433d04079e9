import { isObject } from '../../kernel/copy.ts';
import { CrowdItem } from '../../kernel/crowd-streams/item.ts';
import { counted } from '../../kernel/errors.ts';
import type { ChannelGuide, Guide } from '../../scenario/guide/guide.ts';
import { categoryName, componentName, fieldTerm, type Labelled } from '../../scenario/guide/names.ts';
import { formatNumber } from '../text.ts';

const MOST_ITEMS = 6;
/** Of a nested object's fields, and of a list's items that are given with their names. */
const MOST_NAMED = 4;
const LONGEST_TEXT = 40;

/** The first few, and how many are left out. */
export const abridged = (items: readonly string[]): string =>
  [...items.slice(0, MOST_ITEMS), ...(items.length > MOST_ITEMS ? [`and ${items.length - MOST_ITEMS} more`] : [])].join(
    ', ',
  );

export const itemsOf = (value: unknown): unknown[] | undefined =>
  Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Set || value instanceof Map
    ? Array.from(value as Iterable<unknown>)
    : undefined;

const isScalar = (value: unknown): value is number | boolean | string =>
  ['number', 'boolean', 'string'].includes(typeof value);

function scalarText(value: number | boolean | string, term: Labelled): string {
  const name = categoryName(term, value);
  if (name !== String(value) || typeof value === 'boolean') return name;
  if (typeof value === 'string') return `“${value.length > LONGEST_TEXT ? `${value.slice(0, LONGEST_TEXT)}…` : value}”`;
  if (Number.isNaN(value)) return 'none';
  const number = Number.isFinite(value) ? formatNumber(value, 3) : value > 0 ? '∞' : '-∞';
  // "1 round", but "1 log-odds".
  const unit = value === 1 ? term.unit?.replace(/^(\w+[^s])s$/, '$1') : term.unit;
  return unit ? `${number} ${unit}` : number;
}

function listText(items: readonly unknown[], term: Labelled): string {
  if (items.length === 0) return 'none';
  if (items.length > MOST_ITEMS || !items.every(isScalar)) {
    return counted(items.length, items.every((item) => typeof item === 'number') ? 'number' : 'item');
  }
  if (items.length === 1) return scalarText(items[0], term);
  const isNamed = typeof term.components === 'object' && items.length <= MOST_NAMED;
  return `(${items.map((item, at) => (isNamed ? `${componentName(term, at)}: ` : '') + scalarText(item, term)).join(', ')})`;
}

/** A value in a few words, bracketed if it has parts. Empty if there is nothing to say, as of a function. */
export function valueText(value: unknown, term: Labelled<ChannelGuide>, guide: Guide, isNested = false): string {
  if (value instanceof CrowdItem) return valueText(value.event, term, guide, isNested);
  if (isScalar(value)) return scalarText(value, term);
  if (!isObject(value)) return '';
  const items = itemsOf(value);
  if (items) return listText(items, term);
  const fields = fieldTexts(isNested ? scalarsOf(value) : value, term, guide);
  return fields.length === 0 || (isNested && fields.length > MOST_NAMED) ? '' : `(${abridged(fields)})`;
}

const scalarsOf = (object: object) => Object.fromEntries(Object.entries(object).filter(([, item]) => isScalar(item)));

/** "pay: 4" for each field, but "route B" for one whose category names it. */
export const fieldTexts = (object: object, owner: Pick<ChannelGuide, 'fields'>, guide: Guide): string[] =>
  Object.entries(object).flatMap(([name, item]) => {
    const field = fieldTerm(guide, owner, name);
    const text = valueText(item, field, guide, true);
    if (text === '') return [];
    return text.startsWith(`${field.label} `) ? text : `${field.label}: ${text}`;
  });
