import { formatNumber } from '../../../charts/text.ts';
import type { BiographyEntry } from '../../../kernel/recording/biographies.ts';

const MOST_ENTRIES = 200;
const MOST_CHANGES = 12;
const MOST_ITEMS = 6;

function brief(value: unknown, depth = 0): string {
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > 1) return '…';
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const entries = Object.entries(value);
  const items = entries.slice(0, MOST_ITEMS).map(([key, item]) => (isList ? '' : `${key}: `) + brief(item, depth + 1));
  const text = [...items, ...(entries.length > MOST_ITEMS ? ['…'] : [])].join(', ');
  return isList ? `[${text}]` : `{ ${text} }`;
}

/** A biography as text, latest entry first. A long one keeps only its latest entries and its first. */
export function biographyOf(entries: readonly BiographyEntry[]) {
  const kept = entries.length > MOST_ENTRIES ? [entries[0], ...entries.slice(1 - MOST_ENTRIES)] : entries;
  return {
    omitted: entries.length - kept.length,
    entries: kept.toReversed().map(({ time, event, value, changes }) => ({
      time,
      event: value === undefined ? event : `${event} ${brief(value)}`,
      changes: changes
        .slice(0, MOST_CHANGES)
        .map(({ op, path, value: now }) => `${path.join('.')} ${op === 'remove' ? 'removed' : `= ${brief(now)}`}`)
        .concat(changes.length > MOST_CHANGES ? [`and ${changes.length - MOST_CHANGES} more`] : []),
    })),
  };
}
