import { isObject } from '../../kernel/copy.ts';
import { distanceBetween, fieldsOf } from '../fields.ts';
import type { Sent } from './readings.ts';

/** A bare sample is known by its place in the list. */
const asSent = (item: unknown, place: number): Sent =>
  isObject(item) && 'sample' in item ? (item as Sent) : { sample: item, sender: String(place) };

/** The one number that each sample holds, if that is all they hold. */
function scalarsOf(sent: readonly Sent[]): Float64Array | undefined {
  const scalars = new Float64Array(sent.length);
  for (const [index, { sample }] of sent.entries()) {
    const values = typeof sample === 'number' ? [sample] : Object.values(fieldsOf(sample));
    if (values.length !== 1 || typeof values[0] === 'string') return undefined;
    scalars[index] = Number(values[0]);
  }
  return scalars;
}

/**
 * The Wasserstein-1 distance between two lists of samples, bare or with their senders. It is exact for scalars. For anything else it is bounded
 * from above by pairing each sender with itself: distances taken coordinate by coordinate would miss a change in how
 * coordinates go together.
 */
export function wasserstein(from: readonly unknown[], to: readonly unknown[]): number {
  const [a, b] = [from.map(asSent), to.map(asSent)];
  if (a.length === 0 || b.length === 0) return Number.NaN;
  const [first, second] = [scalarsOf(a)?.sort(), scalarsOf(b)?.sort()];
  if (first && second) return transport(a.length, b.length, (i, j) => Math.abs(first[i] - second[j]));
  return pairedCost(a, b);
}

/** The cost of the monotone coupling of two uniform distributions, which is optimal for sorted scalars. */
function transport(sources: number, targets: number, cost: (source: number, target: number) => number): number {
  let total = 0;
  for (let source = 0, target = 0, moved = 0; source < sources; ) {
    const [sourceEnd, targetEnd] = [(source + 1) * targets, (target + 1) * sources];
    const end = Math.min(sourceEnd, targetEnd);
    total += (end - moved) * cost(source, target);
    moved = end;
    if (sourceEnd === end) source++;
    if (targetEnd === end) target++;
  }
  return total / (sources * targets);
}

function pairedCost(a: readonly Sent[], b: readonly Sent[]): number {
  const [few, many] = a.length <= b.length ? [a, b] : [b, a];
  const waiting = new Map<string, unknown[]>();
  for (const { sender, sample } of many.toReversed())
    waiting.get(sender)?.push(sample) ?? waiting.set(sender, [sample]);

  // A matched pair carries only the smaller of its two masses. What is left of both sets is transported in order.
  const [heavy, light] = [many.length, few.length];
  const sources: { sample: unknown; mass: number }[] = [];
  let total = 0;
  for (const { sender, sample } of few) {
    const partners = waiting.get(sender) ?? [];
    const isPaired = partners.length > 0;
    if (isPaired) total += light * distanceBetween(sample, partners.pop());
    sources.push({ sample, mass: isPaired ? heavy - light : heavy });
  }
  let next = 0;
  for (const target of [...waiting.values()].flat()) {
    for (let wanted = light; wanted > 0; ) {
      while (sources[next].mass === 0) next++;
      const moved = Math.min(wanted, sources[next].mass);
      total += moved * distanceBetween(sources[next].sample, target);
      sources[next].mass -= moved;
      wanted -= moved;
    }
  }
  return total / (heavy * light);
}
