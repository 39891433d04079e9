import { parseTable, run, sum } from 'performative';
import { calibrate } from 'performative/analysis';
import { crowdEstimates } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable, reference } from './shared.ts';

const { rows, revisions, spread } = reference('crowd-estimates');

// As in the reference: the people whose five numbers are all positive.
const people = realTable('crowd-estimates.csv')
  .read({ numbers: ['trial', 'truth', 'first', 'shown_1', 'second', 'shown_2', 'third'], allowMissing: true })
  .map(({ numbers }) => numbers)
  .filter((numbers) => numbers.every((number) => number > 0));
const csv = ['trial,truth,first', ...people.map((numbers) => numbers.slice(0, 3).join(','))].join('\n');
const params = { data: parseTable(new TextEncoder().encode(csv), 'first-guesses.csv') };

/** The least-squares slope of the move on the gap, in logarithms. */
function uptake(revision) {
  const steps = people.map((numbers) => numbers.slice(2 * revision, 2 * revision + 3).map(Math.log));
  const moved = sum(steps.map(([before, shown, after]) => (after - before) * (shown - before)));
  return moved / sum(steps.map(([before, shown]) => (shown - before) ** 2));
}

const observed = {
  series: {
    spread: { times: [0, 1, 2], values: spread },
    uptake: { times: [1, 2], values: [uptake(1), uptake(2)] },
  },
};

test('the scenario starts from the spread of the real first guesses', () => {
  expect(people).toHaveLength(rows);
  expect(run(crowdEstimates, { params }).at(0, 'spread')).toBeCloseTo(spread[0], 4);
});

test('the weight fitted to the first revision agrees with least squares, and overpredicts the second', async () => {
  const fit = { weight: '0:1', variety: '0:1' };
  const { fits, fitted, heldOut } = await calibrate(crowdEstimates, { params, observed, fit, holdOut: 2 });

  expect(fits).toBe(true);
  expect(fitted.weight.identified).toBe(true);
  expect(fitted.weight.low).toBeLessThan(revisions[0].weight);
  expect(fitted.weight.high).toBeGreaterThan(revisions[0].weight);
  expect(fitted.weight.low).toBeGreaterThan(revisions[1].weight);
  expect(heldOut.tests.uptake.verdict).toBe('overpredicts');
  // Too much influence is too little spread.
  expect(heldOut.tests.spread.verdict).toBe('underpredicts');
});

test('no one weight fits both revisions', async () => {
  const { fits } = await calibrate(crowdEstimates, { params, observed, fit: { weight: '0:1' } });
  expect(fits).toBe(false);
});
