// Learners in other languages. A file's `fit(samples, previous)` runs in a process of its own (learner-program.ts),
// which a run waits for (blocking-process.ts, relay.ts). It returns plain data, or an estimator that is then queried
// there (estimators.ts). python/ is our side of the exchange in Python.

import { resolve } from 'node:path';
import { threadId } from 'node:worker_threads';
import { isPlainObject } from '../../kernel/copy.ts';
import { counted } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { Estimator } from '../../learning/estimator.ts';
import type { Learner } from '../../learning/learner.ts';
import { eachRound } from '../../learning/learners/rounds.ts';
import { isVector } from '../../learning/model.ts';
import { modelSpaceOf } from '../../learning/model-space.ts';
import { kindOf } from '../../learning/platform/outside-models.ts';
import type { Source } from '../../scenario/locator.ts';
import { RemoteEstimator } from './estimators.ts';
import { LearnerProgram } from './learner-program.ts';

/** The most that every language takes as a seed. */
const SEEDS = 2 ** 31;

let runsBegun = 0;

/** Starts the file's process, so that a fault in it shows before any run. */
export function loadExternalLearner(path: string): { learner: Learner<unknown, unknown>; source: Source } {
  const program = LearnerProgram.of(resolve(path));
  const { file, name, source } = program;
  /** A random stream belongs to one platform of one run, and so do the file's variables. */
  const runs = new WeakMap<Random, { run: string; round: number }>();

  function train(samples: readonly unknown[], previous: unknown, random: Random): unknown {
    const { run, round } = runs.get(random) ?? { run: `${threadId}.${++runsBegun}`, round: 1 };
    runs.set(random, { run, round: round + 1 });
    const fit = { run, round, seed: random.index(SEEDS) };
    const { model, estimator, bytes } = program.ask('fitting', ({ list, attach }) => ({
      do: 'fit',
      ...fit,
      samples: list(samples),
      previous: answersQueries(previous) ? null : previous,
      estimator: previous instanceof RemoteEstimator ? attach(previous.fitted.state) : undefined,
    }));
    if (estimator) return new RemoteEstimator({ ...fit, file, digest: source.digest, kind: estimator, state: bytes });
    if (model === undefined || model === null)
      throw new TypeError(`fit of ${name} returned nothing. Return the model.`);
    return model;
  }

  const learner: Learner<unknown, unknown> = (problem, random) => {
    const space = modelSpaceOf(problem);
    return eachRound(problem.start, (previous, samples) => {
      const model = train(samples, previous, random);
      checkKind(model, problem.start, name);
      return space.nearest(space.checked(model, `The model that ${name} returned`));
    });
  };
  return { learner: Object.assign(learner, { train }), source };
}

const answersQueries = (model: unknown) => typeof Object(model).predict === 'function';

/** Agents would read a model of the wrong kind without complaint, and find nothing in it. */
function checkKind(model: unknown, start: unknown, name: string): void {
  // A platform that starts with no model says nothing of their kind.
  if (start === null) return;
  const [given, wanted] = [model, start].map((one) => (answersQueries(one) ? 'an estimator' : kindOf(one)));
  if (given === wanted) return;
  const shown = isVector(start) ? `a list of ${counted(start.length, 'number')}` : wanted;
  const fields =
    isPlainObject(start) && !answersQueries(start) ? ` (${Object.keys(start).slice(0, 5).join(', ')})` : '';
  const remedy = model instanceof Estimator ? ' Return its parameters instead.' : '';
  throw new TypeError(`fit of ${name} returned ${given}, but a model here is ${shown}${fields}.${remedy}`);
}
