// Stable points under step losses, whose refits are too slow for the unit tests.
import { thresholdLoss } from 'performative';
import { equilibria, stability } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { conclusionOf } from '../../src/charts/conclusion.ts';
import { camps, crowd, dividing, gaming, labelling, lending } from '../analysis/hard-worlds.ts';
import { expectCovers, once, square, stableOf, tipping } from '../analysis/intervals.ts';
import { expectNear } from '../analysis/worlds.ts';

test.each([true, false])('a 0-1 loss has a stretch of stable thresholds (as a bare function: %s)', async (isBare) => {
  const { stable, optimal, jumps } = await equilibria(gaming({ isBare }), once);
  expect(stable).toMatchObject([{ isStretch: true, low: [expect.closeTo(1, 1)], high: [expect.closeTo(1.5, 1)] }]);
  expect(jumps).toEqual([]);
  expectNear({ value: optimal.model[0], low: optimal.low[0], high: optimal.high[0] }, 1.5, 0.2);
  expectNear((await stability(gaming({ isBare }), { ...once, model: [1.8] })).gap, 0.074, 0.02);
});

describe('a 0-1 loss of two parameters', () => {
  test.each([
    [[1, 0], ([intercept]) => [0.5 + intercept / 2, 0]],
    [[-0.5, 0.4 / 0.7], ([intercept, slope]) => [-0.6 - 0.2 * intercept, 0.4 + 0.3 * slope]],
  ])('has one stable point, at %j', async (truth, best) => {
    const stable = await stableOf(dividing(best));
    expect(stable).toMatchObject([{ isStretch: false }]);
    expectCovers(stable[0], truth, 1.5);
  });

  test('has a stretch where any intercept is stable', async () => {
    const stable = await stableOf(dividing(([intercept]) => [intercept, 0]));
    expect(stable).toMatchObject([{ isStretch: true }]);
    expect([stable[0].low[0], stable[0].high[0]]).toEqual([-3, 3]);
  });
});

describe('where the risk is level, a model is stable though the refit leaves it', () => {
  function expectStretch(stable, truths, within) {
    expect(stable).toMatchObject([{ isStretch: true, isStable: true }]);
    const [{ low, high, ends }] = stable;
    for (const [axis, pair] of ends.entries()) {
      for (const [side, end] of pair.entries()) {
        expect(Math.abs([low, high][side][axis] - truths[side])).toBeLessThan(within);
        expectCovers({ low: [end.low], high: [end.high] }, [truths[side]], 5 * within);
      }
    }
  }

  test('over the empty band that gaming leaves below a threshold', async () => {
    const found = await equilibria(lending({}), once);
    expectStretch(found.stable, [0.625, 0.75], 0.03);
    expect(found).toMatchObject({ jumps: [], course: 'wanders', isPartial: false });
    // Gains below the band are a random walk, which ever rises above nil with a chance of 0.6 to 1 along the stretch.
    expect(found.stable[0].leaving).toBeGreaterThan(0.5);
    expect(conclusionOf(found).join(' ')).toMatch(/stretch of models is stable.*need not stay: \d+% of the refits/);
  });

  test('as a point whose interval covers the stretch, if that is too short for its ends to be told apart', async () => {
    const stable = await stableOf(lending({ reach: 0.1, size: 1000 }));
    expect(stable).toMatchObject([{ isStretch: false }]);
    for (const end of [0.55, 0.6]) expectCovers(stable[0], [end], 0.25);
  });

  test('but not if a ridge tilts the band, so that a lower threshold always does better', async () => {
    const loss = ([cut], { features, label }) => Number(features[0] >= cut !== (label === 1)) + 0.05 * cut ** 2;
    expect(await stableOf(lending({ reach: 0.1, size: 500, loss, bounds: [[0.45, 0.65]] }))).toEqual([]);
  });

  test('but not once honest people fill that band', async () => {
    expect(await stableOf(lending({ size: 1000, honest: 0.5 }))).toEqual([]);
  });

  test('among scores whose labels are coin flips', async () => {
    const stable = await stableOf(labelling((score) => (score < 0.3 ? 0 : score > 0.7 ? 1 : 0.5), 1000));
    expectStretch(stable, [0.3, 0.7], 0.01);
    expect(stable[0].leaving).toBe(0);
  });

  test('at any median between two camps', async () => {
    expectStretch(await stableOf(camps()), [1.25, 2.5], 0.04);
  });

  test('at any pair of such medians, though only lines through them are traced', async () => {
    const apart = (value, trait) => value / 5 + trait / 20 + (trait > 0 ? 2 : 1);
    const world = crowd(
      (model, trait, random) => [apart(model[0], trait), apart(model[1], random.normal())],
      {
        start: [0, 0],
        bounds: square(4),
        loss: (model, own) => Math.abs(model[0] - own[0]) + Math.abs(model[1] - own[1]),
      },
      40,
    );
    expectStretch(await stableOf(world), [1.25, 2.5], 0.15);
  });

  test("but a platform's own `train` that creeps up a cliff makes no stretch, and one that ties is flagged", async () => {
    const train = (applicants, model) => {
      const fit = thresholdLoss().fit(1);
      for (const applicant of applicants) fit.add(applicant);
      return fit.solve(model, [[0, 1]]);
    };
    const { stable, isPartial } = await equilibria(lending({ size: 500, train }), once);
    expect(stable.filter(({ high }) => high[0] < 0.625)).toEqual([]);
    expect(stable.filter(({ isStretch, low }) => isStretch && low[0] < 0.55)).toEqual([]);
    expect(isPartial).toBe(true);
  });

  test.each([1, 2, 3])('but noise in a round valley makes no stretch (seed %i)', async (seed) => {
    const stable = await stableOf(
      labelling((score) => score, 200),
      seed,
    );
    expect(stable).toMatchObject([{ isStretch: false }]);
    expectCovers(stable[0], [0.5], 0.25);
  });
});

test('under a step loss, choices that nobody made on fresh seeds do not overrule a stable point', async () => {
  const loss = ([model], report) => (Math.round(1000 * model) / 1000 - report) ** 2;
  const stable = await stableOf(crowd(tipping, { bounds: [[0, 1]], loss }, 40), 2);
  expect(stable).toMatchObject([{ isStable: true }, {}, { isStable: true }]);
  expectCovers(stable[0], [0.10327], 0.02);
});
