import { type BenchmarkStep, benchmarkSteps, InputError, param } from 'performative';
import { upTo } from './builders.ts';

export const MOST_ROUNDS = 100;

/** A model trained on the original data, pooled equally with the errors of each earlier model. */
const buildAfter = (name: string, earlier: string[]) =>
  `${name} = build(pool(base ${earlier.map((model) => `collect(${model})`).join(' ')}))`;

/** Each design as the text that a user might have typed. */
const DESIGNS: Record<string, (rounds: number) => string[]> = {
  path: (rounds) => {
    const models = upTo(rounds).map((round) => `m${round}`);
    return models.flatMap((model, round) => [
      buildAfter(model, models.slice(0, round)),
      `ensemble(${models.slice(0, round + 1)})`,
    ]);
  },

  hierarchy: () => {
    const groups = ['a', 'b', 'c'];
    const steps = groups.flatMap((group, index) => {
      const models = upTo(3).map((member) => `${group}${member}`);
      return [
        ...models.map((model, member) => buildAfter(model, [...groups.slice(0, index), ...models.slice(0, member)])),
        `${group} = ensemble(${models})`,
      ];
    });
    return [...steps, `ensemble(${groups})`];
  },

  filter: (rounds) => upTo(rounds).map((round) => `m${round} = build(${round ? `collect(m${round - 1})` : 'base'})`),
};

/** The steps of a named or written design, in rounds. Each round has one build, and the steps up to the next. */
export function roundsOf(design: string, rounds: number): BenchmarkStep[][] {
  const isName = /^\s*\w+\s*$/.test(design);
  const named = isName && DESIGNS[param.choice('path', Object.keys(DESIGNS)).parse(design, 'design')];
  const steps = benchmarkSteps(named ? named(rounds).join(';') : design);
  const builds = steps.flatMap(({ kind }, index) => (kind === 'build' ? index : []));
  if (builds.length > MOST_ROUNDS) {
    throw new InputError(`The design builds ${builds.length} models, but the most is ${MOST_ROUNDS}.`);
  }
  return builds.map((start, round) => steps.slice(round === 0 ? 0 : start, builds[round + 1]));
}
