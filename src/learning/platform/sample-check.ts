import { isPlainObject } from '../../kernel/copy.ts';
import { nearestAllowed } from '../../math/constraints.ts';
import type { Problem } from '../problem.ts';

const isGap = (value: unknown) => value === null || value === undefined || value === '' || Number.isNaN(value);

/** Put in a gap's place, these show whether the loss reads it. */
const FILLERS = [1.7, -1.7, 1e6, -1e6];
/** A place whose gaps did no harm this often is left alone. */
const MOST_TRIES = 100;
const DEEPEST = 3;

/**
 * Arithmetic takes null and empty text for 0, so a gap among a sample's numbers would bias a fit without a word. A gap
 * that the loss ignores, or deals with itself, passes.
 */
export function sampleCheck({ loss, start, train, ...constraints }: Problem): ((sample: unknown) => void) | undefined {
  // A user's own `train` may expect gaps.
  if (train || loss.checksSamples) return undefined;
  // Off the start, whose zeros would hide a feature.
  const model = nearestAllowed(
    start.map((value, index) => value + 0.37 / (index + 1)),
    constraints,
  );
  const tries = new Map<string, number>();

  function isHarmful(gap: unknown, filled: (filler: unknown) => unknown): boolean {
    try {
      const own = loss(model, filled(gap));
      return (
        Number.isNaN(own) ||
        (own === loss(model, filled(0)) && FILLERS.some((filler) => loss(model, filled(filler)) !== own))
      );
    } catch {
      // The loss takes no number there.
      return false;
    }
  }

  function look(value: unknown, place: string, within: (replacement: unknown) => unknown, depth: number): void {
    if (isGap(value)) {
      const tried = tries.get(place) ?? 0;
      tries.set(place, tried + 1);
      if (tried >= MOST_TRIES || !isHarmful(value, within)) return;
      const shown = value === '' ? 'empty text' : String(value);
      throw new RangeError(
        `sample${place} is ${shown}, where the loss reads a number. Leave that sample out, or fill the value in.`,
      );
    }
    if (depth === 0) return;
    const names = Array.isArray(value) ? value.keys() : isPlainObject(value) ? Object.keys(value) : [];
    for (const name of names) {
      const part: unknown = Reflect.get(value as object, name);
      if (typeof part !== 'object' && !isGap(part)) continue;
      const withPart = (replacement: unknown) =>
        within(Object.assign(Array.isArray(value) ? [] : {}, value, { [name]: replacement }));
      look(part, typeof name === 'number' ? `${place}[${name}]` : `${place}.${name}`, withPart, depth - 1);
    }
  }

  return (sample) => {
    if (hasGap(sample, DEEPEST)) look(sample, '', (replacement) => replacement, DEEPEST);
  };
}

/** The quick test that nearly every sample passes. */
function hasGap(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return isGap(value);
  if (depth === 0) return false;
  if (Array.isArray(value)) return !value.every(Number.isFinite) && value.some((item) => hasGap(item, depth - 1));
  if (isPlainObject(value)) for (const name in value) if (hasGap(value[name], depth - 1)) return true;
  return false;
}
