import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { findMeasure } from '../../analysis/series/measure.ts';
import { InputError } from '../../kernel/errors.ts';
import { Design } from '../../sweep/design.ts';
import { MANIFEST } from '../../sweep/manifest.ts';
import { type SweepOptions, sweep } from '../../sweep/sweep.ts';
import { TABLES } from '../../sweep/tables.ts';
import { STATUS } from '../failure.ts';
import { interruption } from '../interrupt.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { printAside } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';
import { reportSweep } from '../output/sweep.ts';

type Options = SharedOptions &
  SaveOptions &
  Omit<SweepOptions, 'seed' | 'until' | 'out'> & { plot?: string[]; over?: string };

export default async function sweepCommand(address: string, options: Options): Promise<number> {
  // The sweep checks `--set` itself: whether a setting exists may depend on what is varied.
  const { scenario, seed, until } = await loadRun(address, { ...options, set: {} });
  const { vary, samples, design, points, replicates, series, workers, queue, shard, timeLimit, memoryLimit } = options;
  const plan = { vary, samples, design, points, replicates, params: options.set, seed, until };
  const { folder, files } = splitOutputs(options.out ?? []);
  // Making the design reads its files, which no figure may then replace.
  const needsDesign = files.length > 0 || options.plot || options.over !== undefined;
  const firstParams = async () => (await Design.of(scenario, plan)).paramsAt(0);
  const first = needsDesign ? await firstParams() : {};
  const find = (name: string) => findMeasure(scenario, { params: first, until }, name);
  const [plot, over] = [options.plot?.map(find), options.over === undefined ? undefined : find(options.over)];
  const save = await prepareToSave({ ...options, out: files, newFolder: folder });

  const out = folder ?? join(tmpdir(), `performative-sweep-${randomUUID()}`);
  const progress = progressBar('Sweeping');
  await sweep(scenario, {
    ...{ ...plan, out, series, workers, queue, shard, timeLimit, memoryLimit },
    signal: interruption(),
    onProgress: progress.update,
    onNotice: printAside,
  }).finally(progress.stop);
  const report = { ...options, plot, over, scenario, firstParams, save, isTemporary: !folder };
  const status = await reportSweep(out, report).catch((error) => {
    if (!folder) printAside(`The runs are kept. Add --out ${out} to use them again.`);
    throw error;
  });
  if (!folder && status === STATUS.done) rmSync(out, { recursive: true });
  return status;
}

/** A path with the extension of a figure or a report is a file, unless a sweep already lies there. */
function splitOutputs(paths: readonly string[]): { folder?: string; files: string[] } {
  const isFile = (path: string) => /\.(svg|html|csv|json|png|pdf)$/i.test(path) && !existsSync(join(path, MANIFEST));
  const [files, [folder, second]] = [paths.filter(isFile), paths.filter((path) => !isFile(path))];
  if (second !== undefined) throw new InputError(`A sweep has one folder, but --out names ${folder} and ${second}.`);
  const isOwn = (path: string) =>
    [MANIFEST, ...Object.values(TABLES)].includes(basename(path).toLowerCase()) &&
    (existsSync(join(dirname(path), MANIFEST)) || (folder && resolve(dirname(path)) === resolve(folder)));
  const own = files.find(isOwn);
  if (own) throw new InputError(`${own} is a sweep's own file. Choose another name for the output.`);
  return { folder, files };
}
