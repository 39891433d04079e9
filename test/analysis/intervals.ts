import { equilibria } from 'performative/analysis';
import { expect } from 'vitest';

export const once = { samples: 1, wait: 0 };
export const square = (reach) => [0, 1].map(() => [-reach, reach]);
export const tipping = ([model], trait) => 0.1 + 0.8 * Number(0.5 + 0.15 * trait < model);

export function expectCovers({ low, high }, truth, widest) {
  for (const [axis, value] of truth.entries()) {
    expect(low[axis]).toBeLessThanOrEqual(value);
    expect(high[axis]).toBeGreaterThanOrEqual(value);
    expect(high[axis] - low[axis]).toBeLessThan(widest);
  }
}

/** It leaves out the search for the optimum. */
export const stableOf = (world, seed) =>
  new Promise((resolve, reject) => {
    const onFinding = ({ stable }) => {
      resolve(stable);
      throw new Error('Enough.');
    };
    equilibria(world, { ...once, seed, onFinding }).catch(reject);
  });
