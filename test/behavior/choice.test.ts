import { bestChoice, InputError, logitChoice, logitShares, scanList } from 'performative';
import { expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';

const DRAWS = 20_000;

/** How often each index comes up. The standard error is at most 0.0036. */
function frequencies(options: number, draw: () => number) {
  const shares = Array(options).fill(0);
  for (let count = 0; count < DRAWS; count++) shares[draw()] += 1 / DRAWS;
  return shares;
}

const close = (shares: number[]) => shares.map((share) => expect.closeTo(share, 1.5));

test('the best option wins, and a tie goes to the first or by lot', () => {
  const random = namedRandom(1, 'ties');
  expect(bestChoice([-3, -1, -Infinity, -1])).toBe(1);
  expect(frequencies(3, () => bestChoice([2, 1, 2], random))).toEqual(close([0.5, 0, 0.5]));
});

test('logit shares follow the odds, whatever the size of the utilities', () => {
  expect(logitShares([5_000, 5_000 + 2 * Math.log(3), -Infinity], 2)).toEqual([
    expect.closeTo(0.25, 9),
    expect.closeTo(0.75, 9),
    0,
  ]);
  expect(logitShares([1, 0, 1], 0)).toEqual([0.5, 0, 0.5]);
  expect(logitShares([1, 0, 1], -Math.log(1))).toEqual([0.5, 0, 0.5]);
});

test('a logit choice is the best option once each has Gumbel noise', () => {
  const random = namedRandom(1, 'logit');
  const utilities = [0, 1, -0.5];
  const noisy = () => bestChoice(utilities.map((utility) => utility - 2 * Math.log(random.exponential())));
  expect(frequencies(3, () => logitChoice(utilities, random, 2))).toEqual(close(frequencies(3, noisy)));
});

test('a reader reaches each position with the chance of having refused and gone on', () => {
  const random = namedRandom(1, 'scan');
  const scan = () => scanList([0, 1, 2], () => random.bernoulli(0.5), 0.8, random) ?? 3;
  expect(frequencies(4, scan)).toEqual(close([0.5, 0.2, 0.08, 0.22]));
});

test('a choice among nothing, or by NaN, is refused', () => {
  for (const utilities of [[], [-Infinity], [1, Number.NaN]]) expect(() => bestChoice(utilities)).toThrow(InputError);
  expect(() => logitShares([1], -1)).toThrow(/temperature/);
});
