import { readFileSync } from 'node:fs';
import { distance, InputError, learnerNames, run, start } from 'performative';
import * as scenarios from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { isVector } from '../../../src/learning/model.ts';
import { platformsOf } from '../../../src/learning/platform/platforms.ts';
import { isWithin } from '../../../src/math/bounds.ts';
import { isOnSimplex } from '../../../src/math/constraints.ts';
import { smallPopulations, swappable } from '../../with-learners.ts';

const SECTION = readFileSync('docs/learners.md', 'utf8')
  .split('## Which scenario refuses which learner')[1]
  .split('\n## ')[0];
const quotedIn = (text) => [...text.matchAll(/`([\w-]+)`/g)].map(([, name]) => name);

const ROWS = [...SECTION.matchAll(/^\| (`.*) \| (All but|Only) (.*) \|$/gm)];
const sentenceOn = (words) => quotedIn(SECTION.split(words)[1].split('.')[0]);

/** The learners that the manual says a scenario refuses. */
function refusedBy(name) {
  if (name === 'ratings')
    return learnerNames.filter((learner) => !sentenceOn('`ratings` takes only').includes(learner));
  return ROWS.flatMap(([, learners, kind, names]) =>
    quotedIn(names).includes(name) === (kind === 'Only') ? [] : quotedIn(learners),
  );
}

test('the manual lists the scenarios without a learner', () => {
  const without = Object.values(scenarios).filter((one) => !swappable.includes(one));
  expect(sentenceOn('have no `learner`:').sort()).toEqual(without.map(({ name }) => name).sort());
});

test('ad-auction refuses a learner that its ranking would ignore', () => {
  expect(() => run(scenarios.adAuction, { params: { learner: 'gradient' } })).toThrow(/ranking=learnt/);
});

describe.each(swappable.map((scenario) => [scenario.name, scenario]))('%s', (name, scenario) => {
  const setting = name === 'ad-auction' ? { ranking: 'learnt' } : {};
  const refused = refusedBy(name);

  function runWith(learner) {
    const params = { ...smallPopulations(scenario), ...setting, learner };
    // Lets those that explore and then commit get as far as committing.
    if (scenario.params.learner.settings(learner).deployments)
      Object.assign(params, { 'learner.samples': 1, 'learner.deployments': 8 });
    return start(scenario, { params, until: Math.min(scenario.until, 12) }).advance();
  }

  test.each(refused)('refuses %s', (learner) => {
    expect(() => runWith(learner)).toThrow(InputError);
    expect(() => runWith(learner)).toThrow(/learner/);
  });

  test.each(learnerNames.filter((learner) => !refused.includes(learner)))(
    '%s keeps to finite, allowed models',
    (learner) => {
      const simulation = runWith(learner);
      expect(simulation.result().diverged?.series ?? '').not.toMatch(/(model|estimate)$/);
      for (const { problem, deployed, best } of platformsOf(simulation.world)) {
        for (const model of isVector(problem.start) ? [deployed, best] : []) {
          expect(model.every(Number.isFinite)).toBe(true);
          expect(problem.simplex ? isOnSimplex(model) : isWithin(model, problem.bounds)).toBe(true);
        }
      }
    },
  );
});

describe('untuned learners reach their targets', () => {
  const stabilizers = ['retrain', 'gradient', 'proximal', 'greedy', 'lazy'];
  const descenders = ['derivative-free', 'performative-gradient'];
  const reached = (scenario, params, until) => {
    const { summary } = run(scenario, { params, until });
    return summary.estimate ?? summary.model;
  };

  test.each([...stabilizers, ...descenders, 'two-stage', 'optimistic'])('%s in mean-estimation', (learner) => {
    const model = reached(scenarios.meanEstimation, { learner, people: 200, noise: 0.1 }, 120);
    expect(distance(model, [25])).toBeLessThan(0.5);
  });

  // The stable model and the optimum are 0.067 apart.
  test.each([
    ...stabilizers.map((learner) => [learner, 2 / 15, 25]),
    ...descenders.map((learner) => [learner, 0.2, 300]),
  ])('%s in biased-coin: %f', (learner, target, until) => {
    expect(distance(reached(scenarios.biasedCoin, { learner, people: 3000 }, until), [target])).toBeLessThan(0.033);
  });

  test.each([...stabilizers, ...descenders, 'from-predictions'])('%s in watch-time', (learner) => {
    const until = descenders.includes(learner) ? 300 : 40;
    const model = reached(scenarios.watchTime, { learner, viewers: 100, features: 3, noise: 0.1 }, until);
    expect(distance(model, [2, 0, 0])).toBeLessThan(0.15);
  });

  test.each(stabilizers.slice(1))('%s in credit', (learner) => {
    const params = { applicants: 100, strength: 1, ridge: 0.1 };
    const stable = reached(scenarios.credit, params, 20);
    expect(distance(reached(scenarios.credit, { ...params, learner }, 80), stable)).toBeLessThan(0.1);
  });
});
