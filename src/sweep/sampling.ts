import { type Interval, numberAt } from '../analysis/ranges.ts';
import { sobolAxis } from '../analysis/sobol/sequence.ts';
import { namedRandom } from '../kernel/random/keys.ts';

export const samplings = ['random', 'latin', 'sobol'] as const;

export type Sampling = (typeof samplings)[number];

/** The value of a drawn parameter at each sample. `position` counts the drawn parameters before it. */
export function samplerOf(
  sampling: Sampling,
  interval: Interval,
  position: number,
  { samples, seed }: { samples: number; seed: number },
): (sample: number) => number {
  const { name, low, high, whole, log } = interval;
  const randomAt = (sample: number) => namedRandom(seed, 'sample', name, String(sample));
  if (sampling === 'sobol') {
    const shareAt = sobolAxis(position, seed);
    return (sample) => numberAt(interval, shareAt(sample));
  }
  if (sampling === 'latin') {
    const strata = namedRandom(seed, 'strata', name).shuffle(new Uint32Array(samples).keys());
    return (sample) => numberAt(interval, (strata[sample] + randomAt(sample).uniform()) / samples);
  }
  if (whole && !log) return (sample) => low + randomAt(sample).index(high - low + 1);
  return (sample) => numberAt(interval, randomAt(sample).uniform());
}
