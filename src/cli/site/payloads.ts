import { readdirSync } from 'node:fs';
import { context, type Message, type OutputFile, type Plugin } from 'esbuild';
import { Observable } from 'rxjs';
import type { Payload } from '../../explorer/payload.ts';
import { describeFault } from '../../node/bundle.ts';
import { ownFile, type Sources, workerBuild } from './worker-bundle.ts';

const foldersIn = (path: string) =>
  readdirSync(ownFile(path), { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));

/** A built-in scenario lives in scenarios/THEME/NAME. */
const themes = () =>
  Object.fromEntries(
    foldersIn('scenarios').flatMap((theme) => foldersIn(`scenarios/${theme}`).map((name) => [name, theme])),
  );

/** The payload of the sources as they are now, and again whenever one of them is saved. */
export function payloadsOf(sources: Sources, { home, isLive }: Pick<Payload, 'home' | 'isLive'>): Observable<Payload> {
  const payloadOf = ([fault]: Message[], [output]: OutputFile[] = []): Payload => ({
    worker: fault ? '' : output.text,
    failure: fault && describeFault(fault, sources.file ?? 'The explorer'),
    home,
    themes: sources.file === undefined ? themes() : {},
    isLive,
  });
  return new Observable((subscriber) => {
    const announce: Plugin = {
      name: 'announce',
      setup: (bundler) => bundler.onEnd(({ errors, outputFiles }) => subscriber.next(payloadOf(errors, outputFiles))),
    };
    const options = workerBuild(sources);
    const building = context({ ...options, plugins: [...options.plugins, announce] });
    building.then((builder) => builder.watch()).catch((error) => subscriber.error(error));
    return () => void building.then((builder) => builder.dispose());
  });
}
