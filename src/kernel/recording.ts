/** What can be recorded: a number or a list of numbers. */
export type Recordable = number | ArrayLike<number>;

export type Recorded = number | number[];

export interface Series {
  times: number[];
  values: Recorded[];
}

/** Beyond this size a number counts as diverged. Its square is still finite, so a fit can report it. */
export const DIVERGED = 1e100;

/** Appends a copy of `value`. Adding 0 turns -0 into 0, which is all that JSON could keep. */
export function append(series: Series, name: string, time: number, value: Recordable): void {
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const parts: unknown[] = isList ? Array.from(value as ArrayLike<unknown>) : [value];
  const numbers = parts.map((part) => {
    if (typeof part === 'number') return part + 0;
    throw new TypeError(
      `Series "${name}" takes numbers or lists of numbers, but got ${typeof part}. Use map to pick one.`,
    );
  });
  series.times.push(time);
  series.values.push(isList ? numbers : numbers[0]);
}
