import { type Axis, extent } from './chart.ts';
import { formatNumber } from './text.ts';

export interface Scale {
  readonly isLogarithmic: boolean;
  /** Evenly spaced, from the start of the axis to its end. */
  readonly ticks: readonly string[];
  /** From 0 to 1 along the axis. */
  place(value: number): number;
}

/** Beyond this, the difference of two numbers may overflow. */
const LARGEST_LINEAR = 1e300;
/** A narrower spread, relative to the values, is rounding. */
const RESOLUTION = 1e-9;

export const symlog = (value: number): number => Math.sign(value) * Math.log10(1 + Math.abs(value));

/** An axis that covers `values` between round numbers, in at most `most` intervals (2 or more). */
export function fitScale(axis: Axis, values: readonly number[], most: number): Scale {
  const isLogarithmic = axis.scale === 'symlog' || extent(values.map(Math.abs))[1] > LARGEST_LINEAR;
  const transform = (value: number) => (isLogarithmic ? symlog(value) : value);
  const [least, greatest] = widened(...extent(values.map(transform)));
  const { first, intervals, step } = roundSteps(least, greatest, most, isLogarithmic);
  const label = (tick: number) => {
    if (!isLogarithmic || tick === 0) return formatNumber(tick, 12);
    return `${tick < 0 ? '-' : ''}1e${Math.abs(tick)}`;
  };
  return {
    isLogarithmic,
    ticks: Array.from({ length: intervals + 1 }, (_, index) => label((first + index) * step)),
    place: (value) => (transform(value) / step - first) / intervals,
  };
}

function widened(least: number, greatest: number): [number, number] {
  if (least > greatest) return [0, 1];
  const size = Math.max(-least, greatest);
  if (size < 1 / LARGEST_LINEAR) return [-1, 1];
  return greatest - least > RESOLUTION * size ? [least, greatest] : [least - size / 10, greatest + size / 10];
}

function roundSteps(least: number, greatest: number, most: number, whole: boolean) {
  const smallest = Math.floor(Math.log10((greatest - least) / most));
  for (let power = whole ? Math.max(0, smallest) : smallest; ; power++) {
    for (const digit of [1, 2, 5]) {
      const step = digit * 10 ** power;
      // The tolerance keeps rounding error, as in 0.3 / 0.1, from adding an interval.
      const first = Math.floor(least / step + 1e-6);
      const intervals = Math.max(1, Math.ceil(greatest / step - 1e-6) - first);
      if (intervals <= most) return { first, intervals, step };
    }
  }
}
