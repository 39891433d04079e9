import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { env, MAIN } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';
import { read, scenarioWith } from '../sweep/helpers.ts';

export const RUNS = 60;
export const SWEEP = 'sweep mine.ts --set data=a.csv --vary x=0:1:6 --replicates 10';

/** Runs take long enough to be killed part-way, without using the processor. At x = 0 they record an infinity. */
export const FILES = {
  'mine.ts': scenarioWith(
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40); extra = params.data.size / x',
    '',
    'data: param.table()',
  ),
  'a.csv': 'v\n1\n2\n',
};

export const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 120_000, interval: 10 });

/** A process that does not outlive the test. */
export function background(program: string, args: string[], cwd: string) {
  const child = spawn(program, args, { cwd, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  // The pipes close only when every process that it started has ended too.
  const ended = once(child, 'close').then(([status]) => ({ status, output }));
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await kill()));
  return { ended, kill, says: (text: string) => until(() => output.includes(text)) };
}

export const launch = (args: string, cwd: string) => background(process.execPath, [MAIN, ...args.split(' ')], cwd);

export async function succeeds(command: ReturnType<typeof launch>) {
  const { status, output } = await command.ended;
  expect(status, output).toBe(0);
}

export function journalOf(folder: string, out: string) {
  const path = join(folder, out, 'runs.jsonl');
  return existsSync(path) ? read(path).split('\n').slice(0, -1) : [];
}

/** Waits until a random number of further runs have finished. */
export function randomMoment(folder: string, out: string) {
  const target = Math.min(RUNS, journalOf(folder, out).length + randomInt(1, 10));
  return until(() => journalOf(folder, out).length >= target);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const PASSWORD = 'open/sesame';

/** A Redis of the test's own, which keeps nothing on disk. */
export async function startRedis(port?: number) {
  port ??= await freePort();
  const options = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', PASSWORD];
  const server = background('redis-server', options, folderWith());
  await Promise.race([server.says('Ready to accept'), server.ended.then(({ output }) => expect.fail(output))]);
  return { ...server, port, url: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}` };
}
