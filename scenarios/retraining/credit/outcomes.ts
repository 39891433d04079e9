import { InputError, normalizeLabel } from 'performative';

interface Outcomes {
  label: string;
  positive: string;
  negative: readonly string[];
}

const MOST_VALUES_LISTED = 10;

const asDigit = (label: string) => (label === 'true' ? '1' : label === 'false' ? '0' : label);
const classOf = (text: string) => asDigit(normalizeLabel(text));

/** 1 for each row that defaulted and 0 for each that did not. A third value might be either, or unknown. */
export function outcomesOf(
  rows: readonly { labels: string[]; line: number }[],
  { label, positive, negative }: Outcomes,
  source: string,
): number[] {
  const classes = rows.map(({ labels }) => asDigit(labels[0]));
  const counts = new Map<string, number>();
  for (const one of classes) counts.set(one, (counts.get(one) ?? 0) + 1);
  const values = [...counts].sort(([, first], [, second]) => second - first).map(([value]) => value);
  const holds = `The column holds: ${values.slice(0, MOST_VALUES_LISTED).join(', ')}.`;
  const defaulted = classOf(positive);
  if (!counts.has(defaulted) || counts.size === 1) {
    throw new InputError(
      `${source}: ${counts.has(defaulted) ? 'every' : 'no'} row has "${positive}" in column "${label}", but the ` +
        `bank needs both outcomes. ${holds} Choose with --set positive=… and --set label=….`,
    );
  }
  const repaid = negative.length > 0 ? negative.map(classOf) : values.filter((one) => one !== defaulted).slice(0, 1);
  if (repaid.includes(defaulted)) throw new InputError(`"${positive}" cannot be both positive and negative.`);
  const stray = classes.findIndex((one) => one !== defaulted && !repaid.includes(one));
  if (stray >= 0) {
    throw new InputError(
      `${source}, line ${rows[stray].line}, column "${label}": "${rows[stray].labels[0]}" is a third class, neither ` +
        `a default (${defaulted}) nor its opposite (${repaid.join(', ')}). ${holds} Correct it, or list every value ` +
        'that means no default with --set negative=….',
    );
  }
  return classes.map((one) => Number(one === defaulted));
}
