import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { firstValueFrom, ReplaySubject } from 'rxjs';
import { styled } from '../../charts/text.ts';
import type { Payload } from '../../explorer/payload.ts';
import { exportSite } from '../../explorer/server/export.ts';
import { renderPage } from '../../explorer/server/page.ts';
import { payloadsOf } from '../../explorer/server/payloads.ts';
import { serve } from '../../explorer/server/server.ts';
import type { Sources } from '../../explorer/server/worker-bundle.ts';
import { prefixed, type View } from '../../explorer/view.ts';
import { mapValues } from '../../kernel/copy.ts';
import { InputError } from '../../kernel/errors.ts';
import { parseAddress } from '../../node/code/scenarios.ts';
import { namesFile } from '../../node/inputs.ts';
import { interpreterOf } from '../../node/learners/interpreters.ts';
import { count } from '../../scenario/param.ts';
import { reportFailure } from '../failure.ts';
import { interruption } from '../interrupt.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { print, printAside, printJson } from '../output/print.ts';

interface Options extends SharedOptions {
  port?: string;
  export?: string;
  publishTables?: boolean;
}

/** What the site holds, and where it opens. */
interface Subject extends Sources {
  readonly home: View;
}

export default async function explore(address: string | undefined, options: Options): Promise<void> {
  const subject = await subjectOf(address, options);
  await (options.export === undefined ? host(subject, options) : publish(subject, options.export, options));
}

async function subjectOf(address: string | undefined, options: Options): Promise<Subject> {
  const { set = {}, seed, until } = options;
  const isPlain = Object.keys(set).length === 0 && seed === undefined && until === undefined;
  const gallery = { tables: [], learners: [], home: {} };
  if (address === undefined) {
    if (isPlain) return gallery;
    throw new InputError('--set, --seed and --until need a scenario, as in `performative explore election --seed 2`.');
  }
  const external = Object.values(set).find(interpreterOf);
  if (external) {
    throw new InputError(
      `The explorer runs in a browser, which cannot start ${external}. Use \`performative run\`, or a learner in TypeScript.`,
    );
  }
  const { file } = parseAddress(address);
  try {
    const { scenario } = await loadRun(address, options);
    const files = (kind: string) =>
      Object.entries(scenario.params).flatMap(([name, param]) =>
        param.kind === kind && namesFile(param, set[name]) ? [set[name]] : [],
      );
    const home = { scenario: scenario.name, ...prefixed(set, 'set.'), seed, until };
    return { file, tables: files('table'), learners: files('learner'), home };
  } catch (error) {
    // A file that is being written is worth watching even while it is broken.
    if (file === undefined || !existsSync(file) || !isPlain || options.export !== undefined) throw error;
    reportFailure(error);
    return { ...gallery, file };
  }
}

async function host(subject: Subject, { port, json }: Options): Promise<void> {
  const chosen = port === undefined ? undefined : count(0, { max: 65_535 }).parse(port, '--port');
  const isLive = subject.file !== undefined || subject.tables.length + subject.learners.length > 0;
  const payloads = new ReplaySubject<Payload>(1);
  const watching = payloadsOf(subject, { home: subject.home, isLive }).subscribe(payloads);
  try {
    await firstValueFrom(payloads);
    if (!isLive) watching.unsubscribe();
    const { url, close } = await serve({ payloads, render: renderPage }, chosen);
    const interrupted = once(interruption(), 'abort');
    if (json) printJson({ url });
    else print(['Open ', styled('cyan', url)]);
    printAside([
      styled('dim', `${isLive ? 'The page follows your files as you save them. ' : ''}Ctrl-C stops the server.`),
    ]);
    await interrupted;
    close();
  } finally {
    watching.unsubscribe();
  }
}

async function publish(subject: Subject, folder: string, { publishTables, json }: Options): Promise<void> {
  if (subject.tables.length > 0 && !publishTables) {
    throw new InputError(
      `The site would hold all of ${subject.tables.join(' and ')}, for any visitor to read. ` +
        'Add --publish-tables if that is meant. Without --set, visitors can choose a table of their own.',
    );
  }
  const given = [...new Set([...subject.tables, ...subject.learners])];
  if (new Set(given.map((path) => basename(path))).size < given.length) {
    throw new InputError(`A site names files without their folders, so rename one of ${given.join(', ')}.`);
  }
  const home = mapValues(subject.home, (text) => (text && given.includes(text) ? basename(text) : text));
  const payload = await firstValueFrom(payloadsOf(subject, { home, isLive: false }));
  if (payload.failure) throw new InputError(payload.failure);
  const path = await exportSite(folder, renderPage(payload));
  const code = [subject.file ?? [], subject.learners].flat().join(' and ');
  if (json) printJson({ path });
  else print(`Saved ${path}. Open it, or put it on any file host.${code && ` It holds the code of ${code}.`}`);
}
