import type { Scenario } from '../../scenario/scenario.ts';
import { type Executor, type Limits, outcomeOf } from '../executor.ts';
import { packParams, referToScenario } from '../references.ts';
import { Supervisor } from './supervisor.ts';

/** Does runs on this machine: on threads, or here if a thread could not load just what this one has. */
export function onThreads(
  scenario: Scenario,
  threads: number,
  limits: Limits,
  notify: (text: string) => void,
): Executor {
  const reference = referToScenario(scenario);
  const supervisor = reference && new Supervisor(reference, threads, limits);
  return {
    // One run waits for each thread, so that none stands idle while its result is written.
    capacity: supervisor ? 2 * threads : 1,
    async execute(order) {
      const params = packParams(scenario, order.params);
      const reply = params && (await supervisor?.run({ ...order, params }));
      if (reply && reply.status !== 'unavailable') return reply;
      const reason = reply?.error ?? 'Threads need the scenario and learner to come from loadScenario and loadParams.';
      notify(`${reason} Runs are done in the main thread, without limits of time or memory.`);
      return outcomeOf(scenario, order);
    },
    close: async () => supervisor?.close(),
  };
}
