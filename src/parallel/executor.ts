import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError, messageOf, RunError } from '../kernel/errors.ts';
import type { ResultData } from '../scenario/result.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { start } from '../scenario/simulation.ts';
import { stoppedSeries } from '../scenario/stopped.ts';

/** One run of a sweep. */
export interface Order<Params = Record<string, unknown>> {
  params: Params;
  seed: number;
  until: number;
  /** Whether to keep the full series. */
  series: boolean;
}

export type Outcome =
  | ({ status: 'ok'; stopped?: Record<string, number> } & Pick<ResultData, 'digest' | 'summary'> &
      Partial<Pick<ResultData, 'series'>>)
  | { status: 'failed'; error: string };

/** Where a sweep's runs are done. */
export interface Executor {
  /** How many runs to ask for at once. */
  readonly capacity: number;
  execute(order: Order): Promise<Outcome>;
  close(): Promise<void>;
}

/** Why threads or workers cannot do some work, with the remedy. */
export class ThreadObstacle extends InputError {}

const failed = (error: string): Outcome => ({ status: 'failed', error });

export async function outcomeOf(scenario: Scenario, { series: keepSeries, ...options }: Order): Promise<Outcome> {
  try {
    const simulation = start(scenario, options).advance();
    // Whatever the scenario put off with `await` arrives now, and fails this run rather than the next.
    await nextTurn();
    const { digest, summary, series, until } = simulation.result();
    const stopped = stoppedSeries({ series, until });
    return {
      status: 'ok',
      digest,
      summary,
      ...(Object.keys(stopped).length > 0 && { stopped }),
      ...(keepSeries && { series }),
    };
  } catch (error) {
    // The replay command has a column of its own, where it does not depend on a worker's paths.
    return failed(error instanceof RunError ? error.message.replace(/\nReplay: [^\n]*$/, '') : messageOf(error));
  }
}

/** Passes each distinct text on only once. */
export function onceEach(notify: (text: string) => void = console.warn): (text: string) => void {
  const said = new Set<string>();
  return (text) => {
    if (!said.has(text)) notify(text);
    said.add(text);
  };
}
