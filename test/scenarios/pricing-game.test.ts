import { equilibria } from 'performative/analysis';
import { pricingGame } from 'performative/scenarios';
import { expect, test } from 'vitest';

test("the analysis finds the stable, Nash and joint prices from riders' whole-number choices", async () => {
  const { stable, nash, optimal } = await equilibria(pricingGame, { params: { riders: 500 }, until: 10 });
  const pair = (value, digits) => [expect.closeTo(value, digits), expect.closeTo(value, digits)];
  expect([...stable, nash, optimal].map(({ model }) => model)).toEqual([4.8, 3.429, 4].map((price) => pair(price, 1)));
  expect([...stable, nash, optimal].map(({ risks }) => risks.map(({ value }) => -value))).toEqual(
    [23.04, 23.51, 24].map((profit) => pair(profit, 0)),
  );
  for (const { gain } of nash.deviations) expect(gain.value).toBeLessThan(0.02);
  for (const { gain } of optimal.deviations) expect(gain.value).toBeCloseTo(0.5, 1);
});
