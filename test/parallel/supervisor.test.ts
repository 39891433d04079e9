import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Host } from '../../src/parallel/threads/host.ts';
import { Supervisor } from '../../src/parallel/threads/supervisor.ts';
import { folderWith } from '../folder.ts';

/** Asks for a run from a host process that does `prelude` first. */
function runAfter(prelude: string, megabytes = 64) {
  const folder = folderWith({ 'prelude.mjs': `if (process.send) { ${prelude} }` });
  vi.stubEnv('NODE_OPTIONS', `--import ${pathToFileURL(join(folder, 'prelude.mjs'))}`);
  const supervisor = new Supervisor({ builtIn: 'election' }, 1, { seconds: 60, megabytes });
  onTestFinished(() => supervisor.close().then(() => void vi.unstubAllEnvs()));
  return supervisor.run({ params: { values: {}, files: {} }, seed: 1, until: 1, series: false });
}

test('a host that is killed for its memory fails only its run, though its status is 1 as on Windows', async () => {
  const reply = await runAfter('process.kill = () => process.reallyExit(1); process.memoryUsage.rss = () => Infinity;');
  expect(reply).toEqual({ status: 'stopped', error: expect.stringContaining('64 MB') });
});

test('a host that cannot start, or that throws later, is not taken to lack memory', async () => {
  const quiet = `process.on('uncaughtException', () => process.exit(1));`;
  await expect(runAfter('process.exit(1);')).rejects.toThrow('could not start');
  await expect(runAfter(`${quiet} process.memoryUsage.rss = () => { throw 1; };`)).rejects.toThrow('failed');
});

test.each([
  [64, 'ok'],
  [65, 'stopped'],
])('a host started ahead with 64 MB serves a sweep only with that limit: %d MB is %s', async (megabytes, status) => {
  Host.startAhead({ seconds: 60, megabytes: 64, threads: 1 });
  // Only a host that starts from now on dies at once.
  const dies = 'process.memoryUsage.rss = () => Infinity;';
  expect(await runAfter(dies, megabytes)).toMatchObject({ status });
});
