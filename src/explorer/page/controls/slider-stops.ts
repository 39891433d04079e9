import { roundStep } from '../../../charts/scale.ts';
import type { Control } from '../../worker/describe.ts';

const STEPS = 200;
const ROUND_FACTORS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8];
/** A positive range whose top is this many times the default gets logarithmic stops, not linear ones. */
const WIDE = 50;

/** The declared range or, where an end is open, one that suits the default. */
function rangeOf({ kind, initial, min, max }: Control): [number, number] {
  const value = Number(initial);
  const reach = kind === 'count' ? Math.max(100, 10 * value) : 2 * (Math.abs(value) || 1);
  const top = kind === 'count' ? reach : Math.max(value, 0) + reach;
  return [min ?? Math.min(value, 0) - reach, max ?? top];
}

function evenStops(low: number, high: number, isWhole: boolean): number[] {
  const step = Math.max(Number(isWhole), roundStep((high - low) / STEPS));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function growingStops(low: number, high: number): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, index) => 10 ** (first + index));
  return powers.flatMap((power) => ROUND_FACTORS.map((factor) => factor * power));
}

/** The round values that a slider stops at, in order. The default and the ends are among them. */
export function stopsOf(control: Control): number[] {
  const [low, high] = rangeOf(control);
  const isWhole = control.kind === 'count';
  const initial = Number(control.initial);
  const isWide = low >= 0 && initial > 0 && (high > WIDE * initial || (isWhole && high > STEPS));
  const between = isWide ? growingStops(low || initial / WIDE, high) : evenStops(low, high, isWhole);
  const stops = [low, high, initial, ...between.map((stop) => Number(stop.toPrecision(12)))];
  const isAllowed = (stop: number) => stop >= low && stop <= high && (!isWhole || Number.isInteger(stop));
  return [...new Set(stops.filter(isAllowed))].sort((a, b) => a - b);
}
