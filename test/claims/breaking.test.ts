import { param, run, scenario } from 'performative';
import { risk } from 'performative/analysis';
import {
  atLeast,
  atMost,
  between,
  breakAgents,
  claim,
  control,
  explainBreaking,
  isOptimal,
  near,
  oneOf,
} from 'performative/claims';
import * as scenarios from 'performative/scenarios';
import { map, tap } from 'rxjs';
import { expect, test } from 'vitest';
import { breakageText } from '../../src/claims/breaking/breakage.ts';
import { tampered } from '../../src/claims/breaking/tampered-job.ts';
import { runJob } from '../../src/scenario/runner.ts';
import { smallPopulations } from '../with-learners.ts';

const { meanEstimation } = scenarios;
const params = { people: 30, noise: 0.1 };
const [UNSEEN, SILENT, FROZEN] = [
  'agents see only the starting model',
  'people stop reacting to models',
  'the model is frozen',
];

const outcomesOf = ({ attempts }) =>
  Object.fromEntries(attempts.map(({ breakage, outcome }) => [breakageText(breakage), outcome]));
const tested = async (one, options = {}) => (await breakAgents(one, options)).claims[0];
const runBroken = (subject, breakage, options = {}) =>
  tampered(runJob).perform(subject, { ...options, tampering: { breakage } }).output;

const settles = claim({
  name: 'settles',
  scenario: meanEstimation,
  params,
  given: { sensitivity: between(0.2, 0.6) },
  measure: (result) => result.last('model'),
  expect: ({ mean, sensitivity }) => near(mean / (1 - sensitivity), { within: 0.1 }),
});
const vacuous = claim({ ...settles, name: 'vacuous', expect: atMost(1000) });

test('a claim about the loop notices every breakage, and one that says nothing notices none', async () => {
  const report = await breakAgents([settles, vacuous, control(settles, 'if deaf', { params: { refresh: 0 } })]);
  expect(report.claims.map(({ status }) => status)).toEqual(['notices', 'blind', 'skipped']);
  expect(outcomesOf(report.claims[0])).toEqual({ [UNSEEN]: 'refuted', [SILENT]: 'refuted', [FROZEN]: 'refuted' });
  expect(outcomesOf(report.claims[1])).toEqual({ [UNSEEN]: 'missed', [SILENT]: 'missed', [FROZEN]: 'missed' });
  expect(report.claims[1].attempts.map(({ cases }) => cases)).toEqual([12, 12, 12]);
  expect(report).toMatchObject({ passed: false, blind: [{ name: 'vacuous' }], unnoticed: [] });
});

test('a reason excuses a blind claim, and is shown', async () => {
  const report = await breakAgents(claim({ ...vacuous, blindBecause: 'it is only a bound' }));
  expect(report.passed).toBe(true);
  expect(report.unnoticed).toHaveLength(3);
  expect(explainBreaking(report)).toContain('mean-estimation: vacuous (it is only a bound)');
  await expect(breakAgents(claim({ ...vacuous, blindBecause: ' ' }))).rejects.toThrow('must be text');
});

test('a claim that is false or crashes unbroken gets no credit for failing', async () => {
  const wrong = claim({ ...settles, until: 3, expect: atLeast(1000) });
  expect(await tested(wrong)).toMatchObject({ status: 'untested', passed: false, attempts: [] });
  const measure = () => {
    throw new Error('oops');
  };
  expect(await tested(claim({ ...settles, measure }))).toMatchObject({
    status: 'untested',
    crashed: true,
    reason: 'oops',
  });
});

const village = scenario({
  name: 'village',
  params: { sleepers: param.flag(true) },
  until: 4,
  setup(world, { sleepers }) {
    const news = world.channel<number>('news');
    const totals = { received: 0, sum: 0, woke: 0, drawn: 0, piped: 0, asked: 0, told: 0 };
    const folk = world.population('folk', 2, () => ({}));
    folk.on(news, (_one, item) => {
      totals.received++;
      totals.sum += item;
    });
    if (sleepers) {
      folk.wake(1, () => totals.woke++);
      folk.wake(1, (_one, random) => (totals.drawn += random.uniform()));
    }
    folk.each(() => world.every(1).pipe(tap(() => totals.piped++)));
    const door = folk.inbox('knocks', () => 1);
    world.every(1).subscribe((time) => {
      news.next(10 * time);
      totals.asked += door.ask([...folk][0]) ?? 0;
      door.tell([...folk], undefined, { onReply: () => totals.told++ });
    });
    for (const name of Object.keys(totals)) world.record(name, world.at(4).pipe(map(() => totals[name])));
  },
});

test.each([
  ['off', 'reacting to news', { received: 0, sum: 0 }],
  ['stale', 'reacting to news', { sum: 80 }],
  ['off', 'waking', { woke: 0 }],
  ['off', 'waking (2)', { drawn: 0 }],
  ['off', 'running its pipeline', { piped: 0 }],
  ['off', 'answering knocks', { asked: 0, told: 0 }],
])('%s, %s: that behaviour changes, and no other, nor its random numbers', async (kind, behaviour, changes) => {
  const breakage = { kind, population: 'folk', behaviour };
  const { summary } = run(village);
  const broken = runBroken(village, breakage);
  expect(broken.summary).toEqual({ ...summary, ...changes });
  expect(broken.scenario).toBe('broken-village');

  const [name] = Object.keys(changes).slice(-1);
  const counts = claim({
    name,
    scenario: village,
    exact: true,
    measure: (result) => result.last(name),
    expect: atLeast(name === 'sum' ? 100 : 0.01),
  });
  expect(outcomesOf(await tested(counts))[breakageText(breakage)]).toBe('refuted');
});

test('a behaviour that only some cases declare is found, and tried in those', async () => {
  const wakes = claim({
    name: 'wakes',
    scenario: village,
    given: { sleepers: oneOf(false, true) },
    exact: true,
    measure: (result) => result.last('woke'),
    expect: ({ sleepers }) => near(sleepers ? 8 : 0, { within: 0 }),
  });
  const { attempts } = await tested(wakes);
  expect(attempts.filter(({ outcome }) => outcome !== 'missed')).toMatchObject([
    { breakage: { behaviour: 'waking' }, cases: 1, at: { sleepers: true } },
  ]);
});

test('agents who see only the start go on sending, and the platform on learning, however they look at the model', () => {
  for (const clock of ['rounds', 'poisson']) {
    const options = { params: { ...params, noise: 0, start: 5, clock } };
    expect(run(meanEstimation, options).last('model')).toBeGreaterThan(24);
    expect(runBroken(meanEstimation, { kind: 'unseen' }, options).summary.model[0]).toBeCloseTo(10 + 0.6 * 5);
    expect(runBroken(meanEstimation, { kind: 'frozen' }, options).summary.model).toEqual([5]);
  }
});

test('agents who are told of the model by a go-between see only the start too', () => {
  const options = { until: 200 };
  const { series } = runBroken(scenarios.policing, { kind: 'unseen' }, options);
  const frozen = runBroken(scenarios.policing, { kind: 'frozen' }, options).series;
  expect(series.share).toEqual(frozen.share);
  expect(series.share).not.toEqual(run(scenarios.policing, options).series.share);
  expect(series.model).not.toEqual(frozen.model);
});

test.each(Object.values(scenarios))('watching $name leaves its digest alone', (subject) => {
  const options = { params: smallPopulations(subject), until: Math.min(subject.until, 2) };
  expect(runBroken(subject, undefined, options).digest).toBe(run(subject, options).digest);
});

test('breakages reach analyses and ready-made forms', async () => {
  const curve = claim({
    name: 'risk',
    scenario: meanEstimation,
    params,
    experiment: async (_params, { scenario, inputs, runner }) =>
      (await risk(scenario, { ...inputs, runner, model: [25], wait: 0, samples: 30, replicates: 2 })).value,
    expect: atMost(0.1),
  });
  expect(outcomesOf(await tested(curve))).toEqual({ [UNSEEN]: 'refuted', [SILENT]: 'failed', [FROZEN]: 'missed' });
  const best = isOptimal({
    name: 'best',
    scenario: meanEstimation,
    params,
    model: [25],
    wait: 0,
    samples: 30,
    within: 0.1,
  });
  expect(outcomesOf(await tested(best))[UNSEEN]).toBe('refuted');
});

test('noticing only by failing is told apart', async () => {
  const receives = claim({
    name: 'receives',
    scenario: village,
    exact: true,
    measure: (result) => result.last('received') / result.last('received'),
    expect: atLeast(1),
  });
  expect(await breakAgents(receives)).toMatchObject({ passed: true, onlyByFailing: [{ name: 'receives' }] });
});

test('noise is not noticing', async () => {
  const calming = scenario({
    name: 'calming',
    until: 1,
    setup(world) {
      let noise = 1000;
      world.population('folk', 1, () => ({})).wake(1, () => (noise = 0.01));
      world.record('x', world.at(1).pipe(map(() => world.random('x').normal(0, noise))));
    },
  });
  const centred = claim({
    name: 'centred',
    scenario: calming,
    measure: (result) => result.last('x'),
    expect: near(0, { within: 1 }),
  });
  for (let seed = 1; seed <= 10; seed++) {
    expect(await tested(centred, { seed })).toMatchObject({ status: 'blind', attempts: [{ outcome: 'unclear' }] });
  }
});

test('a breakage that changes no measurement is missed, however noisy the measure', async () => {
  const aloof = scenario({
    name: 'aloof',
    until: 2,
    setup(world) {
      world.population('folk', 1, () => ({ age: 0 })).wake(1, (one) => one.age++);
      world.record('x', world.at(1).pipe(map(() => world.random('x').normal(0, 10))));
    },
  });
  const measure = (result) => result.last('x');
  const centred = claim({ name: 'centred', scenario: aloof, measure, expect: near(0, { within: 2 }) });
  expect(await tested(centred)).toMatchObject({ status: 'blind', attempts: [{ outcome: 'missed' }] });
});

test('a broken world that would never end is abandoned, which is not noticing', async () => {
  const insistent = scenario({
    name: 'insistent',
    until: 1,
    setup(world) {
      const folk = world.population('folk', 1, () => ({}));
      const [door, [one]] = [folk.inbox('knocks', () => true), folk];
      const knock = () => {
        let knocks = 1;
        while (!door.ask(one)) knocks++;
        return knocks;
      };
      world.record('knocks', world.at(1).pipe(map(knock)));
    },
  });
  const once = claim({
    name: 'once',
    scenario: insistent,
    exact: true,
    measure: (result) => result.last('knocks'),
    expect: atMost(1),
  });
  expect(await tested(once)).toMatchObject({ status: 'blind', attempts: [{ outcome: 'abandoned' }] });
});
