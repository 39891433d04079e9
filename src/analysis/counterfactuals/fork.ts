import { InputError } from '../../kernel/errors.ts';
import type { Series } from '../../kernel/recording/series.ts';
import { TICKS_PER_UNIT } from '../../kernel/time.ts';
import { World } from '../../kernel/world.ts';
import { digestOf } from '../../scenario/digest.ts';
import type { Intervention } from '../../scenario/interventions.ts';
import { resolveParams } from '../../scenario/resolve.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Job } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';
import type { Settings } from '../ranges.ts';
import { OutcomeReader, type Outcomes } from './outcomes.ts';

/** What differs in the changed run. */
export interface Change extends Pick<Intervention, 'deploy' | 'hold' | 'platform'> {
  /** New values for levers or, from time 0, for any parameters. */
  set?: Record<string, unknown>;
  /** Events to send, by the name of their channel. */
  send?: Record<string, unknown>;
}

/** One side of a fork. */
export interface Branch {
  result: ResultData;
  /** By population. */
  agents: Record<string, Outcomes>;
}

export const branchJob: Job<RunOptions & { keepsSamples: boolean }, Branch> = {
  name: 'branch',
  perform(scenario, { keepsSamples, ...input }) {
    const simulation = start(scenario, input);
    const reader = new OutcomeReader(simulation.world, keepsSamples);
    // Without its methods, which could not leave a thread.
    const result = { ...simulation.advance().result() };
    const populations = [...World.contentsOf(simulation.world).rosters.items.keys()];
    return { result, agents: Object.fromEntries(populations.map((name) => [name, reader.read(name)])) };
  },
};

/** `params` with `set` on top, less the settings of a learner that it replaces, which mean nothing to another. */
export function changedParams(scenario: Scenario, params: Settings, set: Settings): Settings {
  const before = resolveParams(scenario.params, params);
  const isSwapped = (name: string) =>
    scenario.params[name]?.kind === 'learner' && name in set && set[name] !== before.get(name)?.value;
  const kept = Object.entries(params).filter(([name]) => !isSwapped(name.split('.')[0]));
  return { ...Object.fromEntries(kept), ...set };
}

/** The inputs of the run that makes `change` at time `at`. */
export function changedInputs(
  scenario: Scenario,
  inputs: RunOptions,
  { set = {}, send = {}, deploy, hold, platform }: Change,
  at: number,
): RunOptions {
  const names = Object.keys(set);
  if (names.length + Object.keys(send).length === 0 && deploy === undefined) {
    throw new InputError('There is nothing to compare. Give a value to change, a model to deploy or an event to send.');
  }
  const fixed = names.find((name) => name.includes('.') || (scenario.params[name] && !scenario.params[name].lever));
  if (at > 0 && fixed) {
    throw new InputError(
      `${fixed} is not a lever, so it can change only from time 0, not at ${at}. Leave the time out, or declare it with param.lever.`,
    );
  }
  const intervention = {
    at,
    ...(at > 0 && names.length > 0 && { set }),
    ...(Object.keys(send).length > 0 && { send }),
    ...(deploy !== undefined && { deploy }),
    ...(hold && { hold }),
    ...(platform !== undefined && { platform }),
  };
  return {
    ...inputs,
    params: changedParams(scenario, inputs.params ?? {}, at === 0 ? set : {}),
    interventions: [...(inputs.interventions ?? []), ...(Object.keys(intervention).length > 1 ? [intervention] : [])],
  };
}

/** A fork is a replay, which holds only if a run depends on nothing but its inputs. */
export function assertSamePast(first: ResultData, second: ResultData, before: number): void {
  const pastOf = ({ times, values }: Series): Series => {
    const count = times.findLastIndex((time) => time < before - 0.5 / TICKS_PER_UNIT) + 1;
    return { times: times.slice(0, count), values: values.slice(0, count) };
  };
  const empty: Series = { times: [], values: [] };
  for (const name of Object.keys({ ...first.series, ...second.series })) {
    const [a, b] = [first, second].map(({ series }) => pastOf(series[name] ?? empty));
    if (digestOf({ name: a }) === digestOf({ name: b })) continue;
    const position = a.times.findIndex((time, at) => time !== b.times[at] || `${a.values[at]}` !== `${b.values[at]}`);
    throw new InputError(
      `Two runs of "${first.scenario}" with seed ${first.seed} differ in "${name}" at time ` +
        `${a.times[position] ?? b.times[a.times.length]}, with no change to explain it. The scenario keeps state outside ` +
        '`setup`, or reads the clock or a file that changes. Move that state into `setup`.',
    );
  }
}
