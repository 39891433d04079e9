import { readdirSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { type BuildResult, context, type Plugin } from 'esbuild';
import { Observable } from 'rxjs';
import { describeFault } from '../../node/code/bundle.ts';
import { ownFile } from '../../node/package.ts';
import type { Payload } from '../payload.ts';
import { builtInListings, exportedListings, isUsersFile, liveListings } from './listings.ts';
import { type Sources, workerBuild } from './worker-bundle.ts';

const foldersIn = (path: string) =>
  readdirSync(ownFile(path), { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? [entry.name] : []));

/** A built-in scenario lives in scenarios/THEME/NAME. */
const themes = () =>
  Object.fromEntries(
    foldersIn('scenarios').flatMap((theme) => foldersIn(`scenarios/${theme}`).map((name) => [name, theme])),
  );

function originsOf(map: SourceMapPayload): Payload['origins'] {
  const usersFiles = new Set(map.sources.filter(isUsersFile));
  const lookup = new SourceMap(map);
  const origins = map.mappings.split(';').flatMap((_segments, line) => {
    const entry = lookup.findEntry(line, Infinity);
    if (!('originalSource' in entry && usersFiles.has(entry.originalSource))) return [];
    return [[line + 1, `${entry.originalSource}:${entry.originalLine + 1}`]];
  });
  return Object.fromEntries(origins);
}

/** The payload of the sources as they are now, and again whenever one of them is saved. */
export function payloadsOf(sources: Sources, { home, isLive }: Pick<Payload, 'home' | 'isLive'>): Observable<Payload> {
  const payloadOf = ({ errors: [fault], outputFiles: outputs = [], metafile }: BuildResult): Payload => {
    const { file } = sources;
    const [worker = '', map] = ['.js', '.map'].map((ending) => outputs.find(({ path }) => path.endsWith(ending))?.text);
    return {
      worker,
      origins: map ? originsOf(JSON.parse(map)) : {},
      failure: fault && describeFault(fault, sources.file ?? 'The explorer'),
      home,
      themes: sources.file === undefined ? themes() : {},
      listings:
        file === undefined ? builtInListings(themes()) : isLive ? liveListings(file, metafile) : exportedListings(file),
      isLive,
    };
  };
  return new Observable((subscriber) => {
    const announce: Plugin = {
      name: 'announce',
      setup: (bundler) => bundler.onEnd((result) => subscriber.next(payloadOf(result))),
    };
    const options = workerBuild(sources, isLive);
    const building = context({ ...options, metafile: isLive, plugins: [...options.plugins, announce] });
    building.then((builder) => builder.watch()).catch((error) => subscriber.error(error));
    return () => void building.then((builder) => builder.dispose());
  });
}
