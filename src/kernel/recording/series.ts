// What a run records. A series is a list of times and of values, each a number or a list of numbers, copied as it is
// appended. `World.record` fills it, and a result's digest is a hash of all the series.
// Read `biographies.ts` next: it logs a followed agent's changes as immer patches, by comparing snapshots of its state.

/** What can be recorded: a number or a list of numbers. */
export type Recordable = number | ArrayLike<number>;

export type Recorded = number | number[];

export interface Series {
  times: number[];
  values: Recorded[];
  /** A name for each component of a list. They are only shown, and are no part of a digest. */
  labels?: string[];
}

export function emptySeries(name: string, labels?: readonly string[]): Series {
  if (labels === undefined) return { times: [], values: [] };
  const areTexts = Array.isArray(labels) && labels.every((label) => typeof label === 'string');
  if (areTexts && new Set(labels).size === labels.length) return { times: [], values: [], labels: [...labels] };
  throw new TypeError(`The labels of series "${name}" must be a list of different texts, but are "${labels}".`);
}

/** Appends a copy of `value`. */
export function append(series: Series, name: string, time: number, value: Recordable): void {
  const kept =
    Array.isArray(value) || ArrayBuffer.isView(value)
      ? listOf(value as ArrayLike<unknown>, name)
      : numberOf(value, name);
  const length = typeof kept === 'number' ? 1 : kept.length;
  if (series.labels && series.labels.length !== length) {
    throw new TypeError(`Series "${name}" has ${series.labels.length} label(s), but got ${length} number(s).`);
  }
  series.times.push(time);
  series.values.push(kept);
}

export const copyOfSeries = ({ times, values, labels }: Series): Series => ({
  times: times.slice(),
  values: values.map((value) => (typeof value === 'number' ? value : value.slice())),
  ...(labels && { labels: labels.slice() }),
});

function listOf(parts: ArrayLike<unknown>, name: string): number[] {
  const numbers = new Array<number>(parts.length);
  for (let index = 0; index < numbers.length; index++) numbers[index] = numberOf(parts[index], name);
  return numbers;
}

/** Adding 0 turns -0 into 0, which is all that JSON could keep. */
function numberOf(part: unknown, name: string): number {
  if (typeof part === 'number') return part + 0;
  throw new TypeError(
    `Series "${name}" takes numbers or lists of numbers, but got ${typeof part}. Use map to pick one.`,
  );
}
