import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parseTable, run, sum } from 'performative';
import { lending } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { readBureau } from '../../scenarios/fairness/lending/bureau.ts';
import { bestPolicy, chanceOfLoan } from '../../scenarios/fairness/lending/policies.ts';

const table = (...rows) => parseTable(Buffer.from(['group,score,weight,repay', ...rows].join('\n')), 'in.csv');

test("a table's groups keep their order, and its borrowers are drawn by weight", () => {
  const data = parseTable(readFileSync(new URL('../../fixtures/tables/scores.csv', import.meta.url)), 'scores.csv');
  const result = run(lending, { params: { data, policy: 'profit', borrowers: 40_000 }, until: 1 });
  // Scores of 650 and 750 are profitable. The standard errors are below 0.005.
  expect(Math.abs(result.last('selection', 0) - 750 / 2850.5)).toBeLessThan(0.02);
  expect(Math.abs(result.last('selection', 1) - 7300.25 / 9600.25)).toBeLessThan(0.02);
});

test('the chance of repaying is pooled at a listed score, interpolated between them and flat beyond', () => {
  const { repay } = readBureau(table('a,700,1,0.9', 'a,500,3,0.2', 'A,500,1,0.6', 'b,500,1,0'));
  const chances = [300, 500, 550, 700, 850].map((score) => repay(0, score));
  expect(chances).toEqual([0.3, 0.3, 0.45, 0.9, 0.9].map((chance) => expect.closeTo(chance)));
});

test.each([
  [['a,900,1,0.5'], /line 2: score must be from 300 to 850, but is 900/],
  [['a,500,-1,0.5'], /line 2: weight .* is -1/],
  [['a,500,1,85'], /line 2: repay must be from 0 to 1, but is 85/],
  [['a,500,1,0.5', 'b,500,0,0.5'], /every weight of group "b" is 0/],
  [['a,500,1e9,0.5', 'b,500,1,0.5'], /borrowers is in group "b". Raise borrowers/],
])('the rows %j are refused', (rows, message) => {
  expect(() => run(lending, { params: { data: table(...rows) } })).toThrow(message);
});

test('no other common selection rate earns more than the one that parity picks', () => {
  const band = fc.record({ count: fc.integer({ min: 1, max: 9 }), tenths: fc.integer({ min: 0, max: 10 }) });
  const group = fc
    .array(band, { minLength: 1, maxLength: 5 })
    .map((bands) => bands.map(({ count, tenths }, rank) => ({ score: 800 - rank, count, repay: tenths / 10 })));
  const profitAt = (rate, bands) => {
    let left = rate * sum(bands.map(({ count }) => count));
    return sum(
      bands.map(({ count, repay }) => {
        const served = Math.min(count, left);
        left -= served;
        return served * (2 * repay - 1);
      }),
    );
  };
  fc.assert(
    fc.property(fc.array(group, { minLength: 2, maxLength: 3 }), (groups) => {
      const policy = bestPolicy(groups, 'parity', 1);
      const rates = groups.map(
        (bands, group) =>
          sum(bands.map(({ score, count }) => count * chanceOfLoan(policy, { group, score }))) /
          sum(bands.map(({ count }) => count)),
      );
      for (const rate of rates) expect(rate).toBeCloseTo(rates[0], 9);
      const total = (rate) => sum(groups.map((bands) => profitAt(rate, bands)));
      const rivals = Array.from({ length: 101 }, (_, percent) => total(percent / 100));
      expect(total(rates[0])).toBeGreaterThan(Math.max(...rivals) - 1e-9);
    }),
  );
});
