// Paths as models in raw units give them: delayed, rounded to whole numbers, or bounded at a large size.
import { scenario } from 'performative';
import { check, contracts, cycles, diverges, quick } from 'performative/claims';
import { expect, test } from 'vitest';

const verdictOf = async (claim) => (await check(claim, quick)).verdict;

/** A number that follows `next` from its value `delay` rounds ago. */
const path = (next, start, { until = 50, delay = 1, noise = 0 } = {}) => ({
  name: 'uneven',
  replicates: 128,
  scenario: scenario({
    name: 'uneven',
    until,
    setup(world) {
      const [values, random, past] = [world.channel('values'), world.random('noise'), [start]];
      world.record('model', values);
      world.at(0).subscribe(() => values.next(start));
      world.every(1).subscribe((time) => {
        past.push(time < delay ? start : next(past[time - delay], time, past) + noise * random.normal());
        values.next(past[time]);
      });
    },
  }),
});

test.each([
  [0, 3, 0, 'holds'],
  [0, 3, 1, 'holds'],
  [0.5, 6, 1, 'holds'],
  [-0.8, 12, 1, 'holds'],
  [1, 6, 0, 'refuted'],
  [-1.05, 6, 1, 'refuted'],
])('contracts, by %d with a delay of %d and noise of %d: %s', async (factor, delay, noise, verdict) => {
  expect(await verdictOf(contracts(path((x) => 100 + factor * x, 0, { delay, noise })))).toBe(verdict);
});

test.each([
  ['a late launch', 'holds', (x, time) => (time < 10 ? 0 : 100 + 0.5 * x), 0],
  ['a late launch into a cycle', 'refuted', (x, time) => (time < 10 ? 0 : 100 - x), 0],
  ['slow agents who hear late', 'inconclusive', (x, time, past) => 50 + x / 2 + (past[time - 6] ?? 0) / 4, 0],
  ['refits at odd times', 'inconclusive', (x, time) => ([1, 3, 8, 10, 15, 22, 24].includes(time) ? 100 + x / 2 : x), 0],
  ['a count', 'holds', (x) => Math.floor(0.8 * x), 1000],
  ['a very small count', 'holds', (x) => Math.round(0.8 * x), 9],
  ['a count that has slowed by little', 'inconclusive', (x) => Math.round(10 + 0.995 * x), 0],
  ['a count that has yet to slow', 'inconclusive', (x) => Math.round(0.998 * x), 1000],
  ['a count that never slows', 'refuted', (_, time) => Math.round(4.6 * time), 0],
  ['steps of 2, 2, 1 and 1', 'holds', (_, time) => [0, 2, 4, 5][time] ?? 6, 0],
  ['rounded constant steps up to a cap', 'inconclusive', (_, time) => Math.min(30, Math.round(1.5 * time)), 0],
  ['a price in cents', 'holds', (x) => Math.round(100 * (20 + 0.7 * x)) / 100, 0],
  ['a count that ends in a cycle', 'refuted', (x) => Math.round(-0.9 * x), 100],
  ['a countdown', 'refuted', (x) => Math.max(0, x - 10), 101],
  ['a count that grows to a cap', 'refuted', (x) => Math.min(1001, Math.round(1.2 * x)), 200],
])('contracts, of %s: %s', async (_, verdict, next, start) => {
  expect(await verdictOf(contracts(path(next, start)))).toBe(verdict);
});

const logistic = (x) => x + 0.9 * x * (1 - x / 1e9);
test.each([
  ['settling at five million', 'refuted', path((x) => 2.5e6 + 0.5 * x, 1)],
  ['a cycle up to five million', 'refuted', path((x) => 5e6 + 1 - x, 1, { until: 51 })],
  ['logistic growth to a billion', 'refuted', path(logistic, 1, { until: 100 })],
  ['the same, just ended', 'inconclusive', path(logistic, 1, { until: 45 })],
  ['the same, beginning to slow', 'inconclusive', path(logistic, 1, { until: 35 })],
  ['the same, yet to slow', 'inconclusive', path(logistic, 1, { until: 25 })],
  ['growth that cannot be run on', 'holds', path((x, time) => (time > 50 ? expect.unreachable() : 2 * x), 1)],
  ['growth under a part that has settled', 'inconclusive', path((_, time) => 1000 * 0.5 ** time + 1.1 ** time, 1000)],
  ['growth with a delay', 'holds', path((x) => -30 * x, 1, { delay: 6 })],
  ['growth that overflows', 'holds', path((x) => x * x, 2)],
])('from a small start, diverges, of %s: %s', async (_, verdict, setting) => {
  expect(await verdictOf(diverges(setting))).toBe(verdict);
});

// The logistic map has a cycle only above 3.
test.each([
  ['the logistic map at 2.99', 'inconclusive', (x) => 2.99 * x * (1 - x), 0.01],
  ['the logistic map at 3.2', 'holds', (x) => 3.2 * x * (1 - x), 0.01],
  ['an alternation that slowly fades', 'inconclusive', (x) => -0.999 * x, 0.05],
  ['one that slowly grows', 'inconclusive', (x) => -1.001 * x, 0.05],
  ['one that lasts', 'holds', (x) => -x, 0.05],
])('cycles, of %s: %s', async (_, verdict, next, within) => {
  expect(await verdictOf(cycles({ ...path(next, 0.3), period: 2, within }))).toBe(verdict);
});
