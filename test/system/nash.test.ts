// Nash equilibria at cliffs and creases, where each best reply takes a search of its own.
import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { competing } from '../analysis/hard-worlds.ts';
import { expectCovers, once } from '../analysis/intervals.ts';

test.each([
  [
    'a cliff and a bowl',
    [2 / 3, 1 / 3],
    ([x, y]) => (x > 0.5 + y / 2 ? 3 : -x),
    ([x, y], trait) => (y - x / 2 - trait / 10) ** 2,
  ],
  [
    'a crease and a cliff',
    [0.72, 0.44],
    ([x, y]) => Math.max(5 * (x - 0.5 - y / 2), 0.5 + y / 2 - x),
    ([x, y]) => (y > 0.2 + x / 3 ? 3 : -y),
  ],
])('a Nash equilibrium is placed at %s', async (_name, truth, ...costs) => {
  const { nash } = await equilibria(competing(costs), { ...once, replicates: 4 });
  expectCovers(nash, truth, 0.2);
  for (const { value } of nash.risks) expect(value).toBeLessThan(0.1);
});

const undercutting = (own, rival) => -(own + 2) * (own < rival ? 1 : own > rival ? 0.4 : 0.7);
const mismatch = ([x, y]) => Number(x > 0.3 !== y > 0.3);

test.each([
  ['each firm would undercut the other', ([x, y]) => undercutting(x, y), ([x, y]) => undercutting(y, x)],
  ['matching pennies carries a fixed cost', (both) => 2000 + mismatch(both), (both) => 2001 - mismatch(both)],
])('no Nash equilibrium is claimed where %s', async (_name, ...costs) => {
  const { nash } = await equilibria(competing(costs), { ...once, replicates: 4 });
  expect(nash).toBeNull();
});
