// The explorer's web worker, which does all of its simulation. This file dispatches the page's remote procedure calls
// to the functions in `services`.
// Read `frames.ts` next: it keeps the live runs and builds each frame, seeking backwards by deterministic replay.
// `pilot-run.ts` makes a pilot run to choose what to plot, `agents/` turns a population into dots, and `studies/` runs
// analyses and checks claims.

import { FieldError, type FieldName } from '../view.ts';
import { list } from './catalogue.ts';
import { faults, repairs } from './checks/faults.ts';
import { describe } from './describe.ts';
import { explain, origins } from './failure.ts';
import { csv, deployed, frame } from './frames.ts';
import { addTable, command, tablesReady } from './inputs.ts';
import { loop } from './loop.ts';
import { endings } from './studies/endings.ts';
import { exhibit, judgeExhibit } from './studies/exhibit.ts';
import { expectedRisk } from './studies/expected-risk.ts';
import type { Report } from './studies/futures.ts';
import { overSeeds } from './studies/over-seeds.ts';
import { drivers, landscape, sketch } from './studies/studies.ts';
import { example, verdict } from './studies/verdicts.ts';

export { addBuiltIn, addFile } from './catalogue.ts';
export { addLearner, addTable } from './inputs.ts';
export { addReadmes } from './story.ts';

const studies = { landscape, endings, expectedRisk, overSeeds, drivers, example, verdict, exhibit, judgeExhibit };
const services = {
  list,
  describe,
  faults,
  repairs,
  command,
  frame,
  deployed,
  csv,
  loop,
  sketch,
  ...studies,
};

/** What the page may ask of a worker. Each takes and gives plain data. */
export type Services = typeof services;

/** What a worker is told once it is ready. */
interface Setup {
  tables: ReadonlyMap<string, Uint8Array>;
  origins: Record<string, string>;
}

export type Request = { id: number; service: keyof Services; input: unknown } | Setup;

export type Reply =
  | 'ready'
  | ({ id: number } & ({ output: unknown } | { error: string; fields: readonly FieldName[] } | { progress: string }));

const reply = (message: Reply) => postMessage(message);

/** Starts answering the page. The bundle calls this once the catalogue is filled. */
export function serve(): void {
  addEventListener('message', async ({ data }: MessageEvent<Request>) => {
    if ('tables' in data) {
      for (const [name, bytes] of data.tables) addTable(name, bytes);
      Object.assign(origins, data.origins);
      return;
    }
    const { id, service, input } = data;
    const perform: (input: never, report: Report) => unknown = services[service];
    try {
      await tablesReady();
      reply({ id, output: await perform(input as never, (progress) => reply({ id, progress })) });
    } catch (error) {
      reply({ id, error: explain(error), fields: error instanceof FieldError ? error.fields : [] });
    }
  });
  reply('ready');
}
