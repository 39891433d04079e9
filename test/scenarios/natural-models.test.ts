import { findPlatform, InputError, parseTable, run, start } from 'performative';
import { refit, risk, stability } from 'performative/analysis';
import { playlists, recommender, textSignal } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';

const asJson = (model) => JSON.parse(JSON.stringify(model));
const finalModel = (scenario, options) => asJson(findPlatform(start(scenario, options).advance().world).deployed);
const deploying = (deploy, at = 1, hold = true) => [{ at, deploy, hold }];

describe('text-signal', () => {
  const params = { messages: 1_000, members: 4 };
  const priors = [0.25, 0.25, 0.25, 0.25];
  const blank = { priors, words: {} };

  test('a deployed table decides how messages are classed', () => {
    // The labels are accountant, designer, engineer and nurse.
    const success = (zzsignal) =>
      run(textSignal, { params, interventions: deploying({ priors, words: { zzsignal } }) }).last('success');
    expect(success([0.1, 0.1, 0.2, 0.1])).toBe(1);
    expect(success([0.1, 0.1, 0, 0.1])).toBe(0);
  });

  test('guessing costs log 4 and is unstable, while the refit costs far less and is stable', async () => {
    const study = { params, replicates: 4 };
    expect((await risk(textSignal, { ...study, model: blank })).value).toBeCloseTo(Math.log(4), 9);
    expect((await stability(textSignal, { ...study, model: blank })).isStable).toBe(false);
    const [model] = await refit(textSignal, { ...study, deployed: blank });
    const fitted = await stability(textSignal, { ...study, model });
    expect(fitted.risk.value).toBeLessThan(0.3);
    expect(fitted.isStable).toBe(true);
  });

  test('words and labels that every object inherits are like any others, also through JSON', () => {
    const rows = Array.from({ length: 20 }, (_, row) => (row % 2 ? '__proto__,constructor' : 'constructor,__proto__'));
    const data = parseTable(new TextEncoder().encode(`label,text\n${rows.join('\n')}`), 'typed.csv');
    const options = { params: { data, target: 'constructor', members: 0 } };
    const model = finalModel(textSignal, options);
    expect(model).toEqual({ priors: [0.5, 0.5], words: { constructor: [0.9, 0.1], proto: [0.1, 0.9] } });
    const accuracy = (deploy) => run(textSignal, { ...options, interventions: deploying(deploy) }).last('accuracy');
    expect(accuracy(model)).toBe(1);
    expect(accuracy({ priors: [0.4, 0.6], words: {} })).toBe(0.5);
  });
});

describe('playlists', () => {
  const params = { fans: 1_000, songs: 20, share: 0 };
  const alwaysNew = Object.fromEntries(Array.from({ length: 20 }, (_, song) => [song, { 20: 1 }]));

  test('a deployed table decides what is offered', () => {
    expect(run(playlists, { params }).last('success')).toBe(0);
    expect(run(playlists, { params, interventions: deploying(alwaysNew) }).summary).toMatchObject({
      success: 1,
      hitRate: 0,
    });
  });

  test('each step costs 1 if the table is certain and wrong, and guessing is unstable', async () => {
    const study = { params, replicates: 3 };
    expect((await risk(playlists, { ...study, model: alwaysNew })).value).toBe(7);
    const guessing = await stability(playlists, { ...study, model: {} });
    expect(guessing.risk.value).toBeCloseTo((7 * (1 - 1 / 21)) / 2, 9);
    expect(guessing.isStable).toBe(false);
  });
});

describe('recommender', () => {
  const params = { viewers: 60, topics: 3 };
  const everyone = (count) => Array(params.viewers).fill(count);
  const pushing = (topic) => ({ weight: 1, table: { [topic]: { shown: everyone(100), clicked: everyone(100) } } });

  test('its table counts all that each viewer was shown', () => {
    const options = { params, until: 5, outcomes: true };
    const { table, weight } = finalModel(recommender, options);
    const result = run(recommender, options);
    const shownTo = (viewer) => Object.values(table).reduce((total, { shown }) => total + shown[viewer], 0);
    expect(result.agents('viewers').map(({ seen }) => seen)).toEqual(everyone(0).map((_, id) => shownTo(id)));
    expect(result.summary.model).toEqual([weight]);
  });

  test('replaced topics leave the table', () => {
    const { table } = finalModel(recommender, { params: { ...params, turnover: 1 }, until: 3 });
    expect(Object.keys(table)).toEqual(['6', '7', '8']);
  });

  test.each([0, 2])('a table that favours topic %i makes it the favourite', (topic) => {
    const alike = { ...params, spread: 0, interest: 2, patience: 0 };
    const result = run(recommender, { params: alike, interventions: deploying(pushing(topic), 0), outcomes: true });
    expect(result.agents('viewers').map(({ favourite }) => favourite)).toEqual(everyone(topic));
  });

  test('learning goes on from a deployed table', () => {
    const { table } = finalModel(recommender, { params, until: 4, interventions: deploying(pushing(1), 1, false) });
    expect(Math.min(...table[1].shown)).toBeGreaterThanOrEqual(100);
    expect(Math.max(...table[1].shown)).toBeGreaterThan(100);
  });

  test.each(['retrain', 'gradient', 'derivative-free'])(
    '%s learns the same weight with a table or without',
    (learner) => {
      const digest = (deploys) => run(recommender, { params: { ...params, turnover: 0.2, learner, deploys } }).digest;
      expect(digest('table')).toBe(digest('weight'));
    },
  );

  test('a weight of 0 predicts a half, and is unstable among viewers who differ', async () => {
    const study = { params: { ...params, viewers: 300, drift: 0, spread: 2 }, wait: 2, replicates: 4 };
    const model = { weight: 0, table: {} };
    expect((await risk(recommender, { ...study, model })).value).toBeCloseTo(1 / 8, 9);
    expect((await stability(recommender, { ...study, model })).isStable).toBe(false);
  });

  test('the weight alone can be measured as a list of numbers', async () => {
    const model = [0];
    const measured = await risk(recommender, { params: { ...params, deploys: 'weight' }, model, wait: 1 });
    expect(measured.value).toBeCloseTo(1 / 8, 9);
  });
});

test.each([
  [textSignal, [0, 0], /"priors"/],
  [textSignal, { priors: [0.5, 0.5], words: {} }, /each of the 4 labels/],
  [textSignal, { priors: [1, 0, 0, 0], words: { tax: [-1, 0, 0, 0] } }, /a chance/],
  [playlists, [0.5, 0.5], /chances of next songs/],
  [playlists, { 0: { 61: 1 } }, /Songs are 0 to 60/],
  [recommender, [1], /--set deploys=weight/],
  [recommender, { weight: 1, table: { 0: { shown: [1] } } }, /"clicked"/],
])('a malformed model is refused, with the right form (%#)', (scenario, model, message) => {
  const attempt = () => run(scenario, { interventions: deploying(model) });
  expect(attempt).toThrow(InputError);
  expect(attempt).toThrow(message);
});
