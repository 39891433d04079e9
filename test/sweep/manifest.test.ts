import { extend } from 'performative';
import { election } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { sourceDigest } from '../../src/node/code/digests.ts';

test('extensions made in a program are told apart by their own setups', () => {
  const [first, same, other] = [(world) => world.at(1), (world) => world.at(1), (world) => world.at(2)].map((setup) =>
    sourceDigest(extend(election, { name: 'variant', setup })),
  );
  expect(same).toBe(first);
  expect(other).not.toBe(first);
});
