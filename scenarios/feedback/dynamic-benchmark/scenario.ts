import { addScaled, type BenchmarkStep, param, scenario, type Vector, zeros } from 'performative';
import { takeWhile } from 'rxjs';
import { type Errors, randomBuilders, treeBuilders, upTo, weightOf } from './builders.ts';
import { MOST_ROUNDS, roundsOf } from './designs.ts';
import { guide } from './guide.ts';
import { worstCaseBuilders } from './traps.ts';
import { type Call, callFor, newWorker, search } from './workers.ts';

/** Where most of the models err. The first of them breaks a tie. */
function majority(models: Errors[], examples: number): Errors {
  const votes = zeros(examples);
  for (const [place, errors] of models.entries()) for (const example of errors) votes[example] += place === 0 ? 1.5 : 1;
  return upTo(examples).filter((example) => 2 * votes[example] > models.length + 0.5);
}

export default scenario({
  name: 'dynamic-benchmark',
  about: "Do models keep improving if workers keep adding the last model's errors to the benchmark?",
  params: {
    workers: param.count(2_000, { min: 100, about: 'Each hands in one example whenever errors are collected' }),
    design: param.text('path', {
      about: 'path, hierarchy, filter, or steps as in "a = build(base); build(collect(a))"',
    }),
    rounds: param.count(12, { max: MOST_ROUNDS, about: 'The models that path and filter build' }),
    hunt: param.lever(
      param.choice('weight', ['weight', 'count', 'none'], {
        about: 'Workers find errors as often as they occur, find each error alike, or hand in any example',
      }),
    ),
    habit: param.real(0, { min: 0, max: 1, about: 'The share of workers who repeat a find for as long as it works' }),
    builders: param.choice('auto', ['auto', 'trees', 'random', 'worst-case'], {
      about: 'Who builds the models. auto: trees, or worst-case if a trap is chosen',
    }),
    allowed: param.real(0.2, {
      min: 0.01,
      max: 0.33,
      about: 'The error on the pool that random and worst-case builders may make',
    }),
    trap: param.choice('auto', ['auto', 'stall', 'sharp', 'layers', 'decoys'], {
      about: "The worst-case builders' task. auto: stall",
    }),
    examples: param.count(1_000, { max: 100_000, about: 'The size of the task, for random builders and trees' }),
    depth: param.count(4, { max: 10, about: 'The depth of a tree' }),
  },
  until: MOST_ROUNDS,
  guide,
  setup(world, { workers: size, design, rounds, hunt, habit, builders, allowed, trap, examples, depth }) {
    const schedule = roundsOf(design, rounds);
    // The pool is a sample, so a model that is truly at the allowed error needs some slack to pass.
    const bar = allowed + 2.5 * Math.sqrt((allowed * (1 - allowed)) / size);
    const usual = trap === 'auto' ? 'trees' : 'worst-case';
    const { weights, build } = {
      'worst-case': () => worstCaseBuilders(trap === 'auto' ? 'stall' : trap, allowed, bar),
      random: () => randomBuilders(examples, allowed),
      trees: () => treeBuilders(examples, depth, world.random('task')),
    }[builders === 'auto' ? usual : builders]();

    const calls = world.channel<Call>('calls');
    const workers = world.population('workers', size, (random) => newWorker(random, habit));
    workers.on(calls, search);

    function collect(errors: Errors): Vector {
      const examples = hunt.value === 'none' ? upTo(weights.length) : errors;
      calls.next(callFor(examples, (example) => (hunt.value === 'count' ? 1 : weights[example])));
      const shares = zeros(weights.length);
      for (const { found } of workers) shares[found] += 1 / size;
      return shares;
    }

    const data: Record<string, Vector> = Object.assign(Object.create(null), { base: weights });
    const models: Record<string, Errors> = Object.create(null);
    const latest = { error: 1, poolError: 0, coverage: 1 };

    function perform({ name, kind, inputs }: BenchmarkStep): void {
      if (kind === 'collect') data[name] = collect(models[inputs[0]]);
      if (kind === 'pool') {
        data[name] = inputs.reduce(
          (sum, input) => addScaled(sum, data[input], 1 / inputs.length),
          zeros(weights.length),
        );
      }
      if (kind === 'ensemble')
        models[name] = majority(
          inputs.map((input) => models[input]),
          weights.length,
        );
      if (kind === 'build') {
        const pool = data[inputs[0]];
        models[name] = build(pool, world.random(`builder of ${name}`));
        latest.poolError = weightOf(models[name], pool);
        latest.coverage = weightOf(
          upTo(weights.length).filter((example) => pool[example] > 0),
          weights,
        );
      }
      if (name in models) latest.error = weightOf(models[name], weights);
    }

    // A perfect model ends the benchmark: there is nothing left to collect.
    const results = world.channel<typeof latest>('results');
    world
      .every(1)
      .pipe(takeWhile((round) => round <= schedule.length && latest.error > 0))
      .subscribe((round) => {
        for (const step of schedule[round - 1]) if (latest.error > 0) perform(step);
        results.next(latest);
      });
    world.recordAll(results, {
      error: ({ error }) => error,
      poolError: ({ poolError }) => poolError,
      coverage: ({ coverage }) => coverage,
    });
  },
});
