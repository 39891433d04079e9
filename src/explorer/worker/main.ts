import { messageOf } from '../../kernel/errors.ts';
import { list } from './catalogue.ts';
import { command, describe } from './describe.ts';
import { addTable } from './inputs.ts';
import { csv, frame } from './stage.ts';
import { ending, landscape, type Report, sketch } from './studies.ts';
import { verdict } from './verdicts.ts';

export { addBuiltIn, addFile } from './catalogue.ts';
export { addLearner, addTable } from './inputs.ts';

const services = { list, describe, command, frame, csv, landscape, ending, sketch, verdict };

/** What the page may ask of a worker. Each takes and gives plain data. */
export type Services = typeof services;

export type Request = { id: number; service: keyof Services; input: unknown } | { tables: ReadonlyMap<string, Uint8Array> };

export type Reply = 'ready' | ({ id: number } & ({ output: unknown } | { error: string } | { progress: string }));

const reply = (message: Reply) => postMessage(message);

/** Starts answering the page. The bundle calls this once the catalogue is filled. */
export function serve(): void {
  addEventListener('message', async ({ data }: MessageEvent<Request>) => {
    if ('tables' in data) return data.tables.forEach((bytes, name) => void addTable(name, bytes));
    const { id, service, input } = data;
    const perform: (input: never, report: Report) => unknown = services[service];
    try {
      reply({ id, output: await perform(input as never, (progress) => reply({ id, progress })) });
    } catch (error) {
      reply({ id, error: messageOf(error) });
    }
  });
  reply('ready');
}
