import type { Scenario } from '../../scenario/scenario.ts';
import { type Executor, type Order, type Outcome, outcomeOf, ThreadObstacle } from '../executor.ts';
import { confirmRun, Handover } from '../handover.ts';
import type { Limits } from '../settings.ts';
import { Supervisor } from './supervisor.ts';

/** Does runs on this machine: on threads, or here if a thread could not load just what this one has. */
export async function onThreads(
  scenario: Scenario,
  threads: number,
  limits: Limits,
  notify: (text: string) => void,
): Promise<Executor> {
  const handover = new Handover();
  const fallBack = (error: unknown) => {
    if (!(error instanceof ThreadObstacle)) throw error;
    notify(`${error.message} Until then, its runs are done in the main thread, without limits of time or memory.`);
    return undefined;
  };
  const supervisor = await handover
    .pack(scenario)
    .then((parcel) => new Supervisor(parcel.scenario, threads, limits), fallBack);

  async function onThread(supervisor: Supervisor, order: Order): Promise<Outcome> {
    const parcel = await handover.pack(scenario, order.params);
    const reply = await supervisor.run({ ...order, params: parcel.params });
    if (reply.status === 'unavailable') throw new ThreadObstacle(reply.error);
    // A run that passed a limit is not repeated here, where nothing would stop it.
    if (reply.status === 'stopped') return { status: 'failed', error: reply.error };
    await confirmRun(handover, parcel, reply, () => outcomeOf(scenario, order));
    return reply;
  }

  return {
    // One run waits for each thread, so that none stands idle while its result is written.
    capacity: supervisor ? 2 * threads : 1,
    execute: async (order) =>
      (supervisor && (await onThread(supervisor, order).catch(fallBack))) ?? outcomeOf(scenario, order),
    close: async () => supervisor?.close(),
  };
}
