import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../kernel/errors.ts';
import { type Order, type Outcome, outcomeOf } from '../executor.ts';
import { findScenario, type PackedParams, type ScenarioReference, unpackParams } from '../references.ts';

export interface RunTask {
  id: number;
  scenario: ScenarioReference;
  order: Order<PackedParams>;
}

/** `unavailable`: the thread could not load the run's files. `stopped`: the run passed a limit or ended its thread. */
export type Reply = Outcome | { status: 'unavailable'; error: string } | { status: 'stopped'; error: string };

/** What each thread of a sweep does. */
export default async function perform({ id, scenario: reference, order }: RunTask): Promise<Reply> {
  try {
    const scenario = await findScenario(reference);
    const params = await unpackParams(order.params);
    // The run's clock starts now: loading does not count against it.
    parentPort?.postMessage(id);
    return await outcomeOf(scenario, { ...order, params });
  } catch (error) {
    return { status: 'unavailable', error: messageOf(error) };
  }
}
