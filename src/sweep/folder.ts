import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../kernel/errors.ts';
import { attempt } from '../node/files.ts';
import { JOURNAL, Journal, type Row } from './journal.ts';
import { lockFolder } from './lock.ts';
import { differences, MANIFEST, type Manifest, readManifest, runCount, runsOf } from './manifest.ts';
import { type PointSummary, summarize } from './summary.ts';
import { replaceFile, TABLES, writeTables } from './tables.ts';

/** How far a sweep, or a shard of one, has got. */
export interface RunCounts {
  runs: number;
  ok: number;
  failed: number;
}

/** A sweep's folder, held for writing. */
export interface Folder {
  /** As the folder has it, with the versions that began it. */
  manifest: Manifest;
  journal: Journal;
  add(row: Row): Promise<void>;
}

/** Refuses a folder in which anything would be overwritten. Returns its manifest, if it has one. */
async function inspect(path: string, wanted: Manifest): Promise<Manifest | undefined> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new InputError(`${path} is a file. Give a folder for the results.`);
  }
  if (!existsSync(join(path, MANIFEST))) {
    const stranger = [JOURNAL, ...Object.values(TABLES)].find((name) => existsSync(join(path, name)));
    if (stranger) throw new InputError(`${path} has a ${stranger} that is not of a sweep. Choose another folder.`);
    return undefined;
  }
  const held = await readManifest(path);
  const [was, is] = [held, wanted].map(({ shard }) => `${shard.index}/${shard.count}`);
  const changes = [...differences(held, wanted), ...(was === is ? [] : [`--shard was ${was} and is now ${is}`])];
  if (changes.length === 0) return held;
  throw new InputError(`${path} holds a different sweep: ${changes.join('; ')}. Choose another folder.`);
}

/** Creates or reopens the folder of a sweep, lets `work` add runs to it, and then writes its tables. */
export async function fillFolder(
  path: string,
  wanted: Manifest,
  work: (folder: Folder) => Promise<void>,
): Promise<RunCounts> {
  const write = <Value>(action: () => Value | Promise<Value>) => attempt(`write to ${path}`, action);
  const save = <Value>(action: () => Value | Promise<Value>) =>
    write(() => {
      lock.assertHeld();
      return action();
    }).catch((error) => {
      throw new InputError(`${messageOf(error)} Finished runs are kept, and the same command resumes.`);
    });

  await write(() => inspect(path, wanted));
  await write(() => mkdirSync(path, { recursive: true }));
  const lock = await write(() => lockFolder(path));
  let opened: Journal | undefined;
  try {
    // Again, now that nobody else can be changing it.
    const held = await inspect(path, wanted);
    const text = `${JSON.stringify(wanted, null, 2)}\n`;
    if (!held) await write(() => replaceFile(join(path, MANIFEST), (draft) => writeFileSync(draft, text)));
    const manifest = held ?? wanted;
    const journal = await write(() => Journal.open(join(path, JOURNAL), runCount(manifest), 'append'));
    opened = journal;
    await work({ manifest, journal, add: (row) => save(() => journal.append(row)) });
    await save(() => writeTables(path, manifest, journal));
    return countRuns(manifest, journal);
  } finally {
    opened?.close();
    lock.release();
  }
}

export function countRuns(manifest: Manifest, journal: Journal): RunCounts {
  const counts = { runs: 0, ok: 0, failed: 0 };
  for (const run of runsOf(manifest)) {
    const status = journal.statusOf(run);
    counts.runs++;
    if (status) counts[status]++;
  }
  return counts;
}

/** A sweep as it stood when it was opened. Rows are read from disk as they are asked for. */
export interface StoredSweep extends RunCounts {
  manifest: Manifest;
  rows(): Generator<Row>;
  points(): Generator<PointSummary>;
  close(): void;
}

/** Opens a sweep's folder for reading, whether it is finished, interrupted or still running. */
export async function openSweep(path: string): Promise<StoredSweep> {
  const manifest = await readManifest(path);
  const file = join(path, JOURNAL);
  const journal = await attempt(`read ${file}`, () => Journal.open(file, runCount(manifest), 'read'));
  return {
    ...countRuns(manifest, journal),
    manifest,
    rows: () => journal.rows(),
    points: () => summarize(journal, manifest),
    close: () => journal.close(),
  };
}
