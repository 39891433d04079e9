import * as library from 'performative';
import * as analysis from 'performative/analysis';
import * as claims from 'performative/claims';
import { meanEstimation } from 'performative/scenarios';
import * as sweeps from 'performative/sweep';
import { expect, test } from 'vitest';
import { crowd, runWorld, sketch } from './kernel/worlds.ts';

const { param } = library;
const byName = { ...library, ...analysis, ...claims, ...sweeps };
const inWorld = (use) => (options) => runWorld((world) => use(options, world, crowd(world, 2)));
const nothing = () => {};
const truth = claims.always({ name: 'true', scenario: sketch(nothing), holds: () => true });
const studies = [
  'analyze',
  'equilibria',
  'risk',
  'refit',
  'stability',
  'move',
  'distribution',
  'compare',
  'power',
  'rollout',
  'tournament',
  'sobol',
  'optimize',
  'calibrate',
];
const networks = ['randomNetwork', 'smallWorldNetwork', 'preferentialNetwork'];

/** Each function with options, and one that it has. */
const USES = [
  ['scenario', 'until', library.scenario],
  ['extend', 'params', (options) => library.extend(meanEstimation, { name: 'more', ...options })],
  ...['count', 'real', 'reals', 'flag', 'text', 'texts'].map((kind) => [
    `param.${kind}`,
    'about',
    (options) => param[kind](1, options),
  ]),
  ['param.choice', 'about', (options) => param.choice('a', ['a'], options)],
  ['param.table', 'about', param.table],
  ['param.learner', 'settings', (options) => param.learner('retrain', options)],
  ['createLearner', 'window', (options) => library.createLearner('retrain', options)],
  ['run', 'outcomes', (options) => library.run(meanEstimation, options)],
  ['an intervention', 'deploy', (options) => library.run(meanEstimation, { interventions: [options] })],
  ['on', 'after', inWorld((options, world, people) => people.on(world.at(1), nothing, options))],
  ['wake', 'pace', inWorld((options, _world, people) => people.wake(1, nothing, options))],
  ['events', 'share', inWorld((options, world, people) => people.events(world.at(1), options))],
  ['wakes', 'pace', inWorld((options, _world, people) => people.wakes(1, options))],
  ['throttleEach', 'trailing', (options) => library.throttleEach(1, options)],
  ['pace', 'changesOn', inWorld((pace, _world, people) => people.wake(1, nothing, { pace }))],
  ['each', 'name', inWorld((options, world, people) => people.each(() => world.at(1), options))],
  ['tell', 'onReply', inWorld((options, _world, people) => people.inbox('news', nothing).tell([], 0, options))],
  ['record', 'labels', inWorld((options, world) => world.record('x', world.at(1), options))],
  ['platform', 'bounds', inWorld((options, world) => library.platform(world, options))],
  ['collective', 'members', inWorld((options, world) => library.collective(world, options))],
  ['countermeasures', 'tolerance', inWorld((options, world) => library.countermeasures(world, options))],
  ['experiment', 'every', inWorld((options, world) => library.experiment(world, options))],
  ['churn', 'newcomers', inWorld((options, world, people) => library.churn(people, world.at(1), options))],
  ...networks.map((name) => [name, 'degree', (options) => byName[name](undefined, options)]),
  ['networkFromTable', 'directed', (options) => library.networkFromTable(undefined, options)],
  ...['squaredLoss', 'logisticLoss', 'neuralNetwork'].map((name) => [name, 'ridge', byName[name]]),
  ['frequencyTable', 'contexts', library.frequencyTable],
  ['defineLoss', 'gradient', library.defineLoss],
  ['PredictionRegression', 'intercept', (options) => new library.PredictionRegression(options)],
  ...studies.map((name) => [name, 'replicates', (options) => byName[name](meanEstimation, options)]),
  ['claim', 'exact', (options) => claims.claim({ name: 'a', ...options })],
  ['control', 'params', (options) => claims.control(truth, 'broken', options)],
  ...['near', 'atMost', 'atLeast'].map((name) => [name, 'within', (options) => byName[name](1, options)]),
  ['inside', 'within', (options) => claims.inside(0, 1, options)],
  ['between', 'whole', (options) => claims.between(0, 1, options)],
  ['contraction', 'series', (options) => claims.contraction(library.run(meanEstimation), options)],
  ...['check', 'threshold', 'breakAgents'].map((name) => [name, 'runner', (options) => byName[name](truth, options)]),
  ...['sweep', 'serve'].map((name) => [name, 'workers', (options) => byName[name](meanEstimation, options)]),
  ['withPool', 'workers', (options) => sweeps.withPool(options, nothing)],
];

test.each(USES)('%s refuses a misspelt `%s`, and suggests it', (_name, option, use) =>
  expect((async () => use({ [`${option}z`]: 1 }))()).rejects.toThrow(`Did you mean "${option}"?`),
);

test('no claim about a model holds if nobody sent the platform a sample', async () => {
  const silent = sketch((world) =>
    library.platform(world, {
      models: world.channel('models'),
      data: world.channel('data'),
      start: [0],
      loss: library.meanLoss(),
    }),
  );
  const stays = claims.always({ name: 'stays', scenario: silent, holds: (result) => result.last('model') === 0 });
  expect(await claims.check(stays)).toMatchObject({
    verdict: 'inconclusive',
    reason: expect.stringContaining('Nobody sent'),
  });
});
