import { readFileSync } from 'node:fs';
import { InputError, parseTable, run } from 'performative';
import { dataStrike, gradientControl, playlists, signalPlanting, textSignal, whoJoins } from 'performative/scenarios';
import { expect, test } from 'vitest';

const fixture = (name) => parseTable(readFileSync(new URL(`../../fixtures/tables/${name}`, import.meta.url)), name);
const tableOf = (text) => parseTable(new TextEncoder().encode(text), 'typed.csv');

test('text-signal learns from a table, and a collective plants its signal there', () => {
  const params = { data: fixture('messages.csv'), target: 'Spam', members: 1, recruit: 'first', repeats: 20 };
  const result = run(textSignal, { params, until: 1 });
  expect(result.trace('success')).toEqual([1 / 3, 1]);
  expect(result.trace('accuracy')).toEqual([1, 1]);
});

test.each([
  [fixture('messages.csv'), /No message has the label "engineer".*ham, spam/],
  [tableOf('label,text\nengineer,alone\n'), /two rows or more/],
  [tableOf('label,text\nengineer,\nnurse,привет\n'), /"text" has no words/],
  [
    tableOf(`label,text\nengineer,a\n${Array.from({ length: 3000 }, (_, id) => `n${id},w${id}`).join('\n')}`),
    /too many/,
  ],
])('text-signal refuses an unusable table (%#)', (data, message) => {
  expect(() => run(textSignal, { params: { data } })).toThrow(InputError);
  expect(() => run(textSignal, { params: { data } })).toThrow(message);
});

test('in who-joins, news spreads only along the links', () => {
  const params = { data: fixture('friendships.csv'), founders: 0.12, rarity: 0, spread: 0 };
  const sizes = [1, 2, 3, 4, 5, 6].map((seed) => Math.round(9 * run(whoJoins, { params, seed }).last('members')));
  // The network has two parts, of seven people and of two.
  expect(sizes).toContain(7);
  expect(sizes.filter((size) => size !== 7 && size !== 2)).toEqual([]);
});

test('in gradient-control, members find the cutoff of a filter that the firm brings in later', () => {
  const params = { people: 200, noise: 0, share: 0.1, tactic: 'probe', target: 10, cutoff: 1.3, learner: 'retrain' };
  const result = run(gradientControl, { params, until: 40, interventions: [{ at: 10, set: { response: 'filter' } }] });
  // Honest reports are 0, so the model is the members' share of (model + cutoff).
  const share = result.last('members');
  expect(result.last('model')).toBeCloseTo((1.3 * share) / (1 - share), 2);
  expect(result.last('flagged')).toBe(0);
});

test.each([
  [signalPlanting, { people: 1, share: 1, rarity: 0.5, profiles: 100 }],
  [gradientControl, { people: 1, share: 1, limit: 0, noise: 0 }],
  [gradientControl, { people: 20, share: 0 }],
  [gradientControl, { people: 20, share: 0.5, opponents: 0.5, tactic: 'probe', response: 'punish', cutoff: 0 }],
  [textSignal, { messages: 50, members: 1_000, repeats: 0 }],
  [dataStrike, { users: 1, rivalUsers: 1, share: 1, noise: 0 }],
  [playlists, { fans: 1, share: 1, songs: 20, slots: 20 }],
  [whoJoins, { people: 10, founders: 1, rarity: 1, response: 'filter', detection: 1 }],
  [whoJoins, { people: 10, founders: 0, rarity: 0, cost: 0, response: 'punish', falseAlarms: 1 }],
])('extreme parameters give finite results (%#)', (scenario, params) => {
  const values = Object.values(run(scenario, { params }).series).flatMap((series) => series.values.flat());
  expect(values.length).toBeGreaterThan(0);
  expect(values.filter((value) => !Number.isFinite(value))).toEqual([]);
});
