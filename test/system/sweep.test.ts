import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { execute, MAIN, performative } from '../cli/performative.ts';
import { folderWith, writeFiles } from '../folder.ts';
import { contentsOf, csv, read, scenarioWith } from '../sweep/helpers.ts';
import { FILES, freePort, journalOf, launch, RUNS, randomMoment, SWEEP, startRedis, succeeds } from './sweeping.ts';

let reference: string | undefined;

/** The table must be the one that a single undisturbed thread makes, with each run recorded once. */
async function expectTheSameTable(folder, out) {
  if (!reference) {
    await succeeds(launch(`${SWEEP} --workers 1 --out reference`, folder));
    reference = read(folder, 'reference/results.csv');
  }
  expect(read(folder, out, 'results.csv')).toBe(reference);
  const runs = journalOf(folder, out).map((line) => JSON.parse(line).run);
  expect(runs.sort((a, b) => a - b)).toEqual([...Array(RUNS).keys()]);
}

test('two threads, and any row again with `run`', async () => {
  const folder = folderWith(FILES);
  await succeeds(launch(`${SWEEP} --workers 2 --out out`, folder));
  await expectTheSameTable(folder, 'out');
  const { x, data, seed, digest } = csv(folder, 'out/results.csv')[37];
  const { stdout } = performative(`run mine.ts --set x=${x} --set data=${data} --seed ${seed} --json`, folder);
  expect(JSON.parse(stdout).digest).toBe(digest);
});

test('merged shards', async () => {
  const folder = folderWith(FILES);
  await Promise.all([1, 2].map((at) => succeeds(launch(`${SWEEP} --workers 1 --shard ${at}/2 --out ${at}`, folder))));
  await succeeds(launch('merge 2 1 --out out', folder));
  await expectTheSameTable(folder, 'out');
});

test('a sweep that is killed twice, then interrupted', async () => {
  const folder = folderWith(FILES);
  for (const signal of ['SIGKILL', 'SIGKILL', 'SIGINT']) {
    const sweep = launch(`${SWEEP} --workers 1 --out out`, folder);
    await randomMoment(folder, 'out');
    expect((await sweep.kill(signal)).status).toBe(signal === 'SIGINT' ? 1 : null);
  }
  expect(csv(folder, 'out/results.csv')).toHaveLength(journalOf(folder, 'out').length);
  await succeeds(launch(`${SWEEP} --out out`, folder));
  await expectTheSameTable(folder, 'out');
});

test('a disk that fills up', async () => {
  const folder = folderWith(FILES);
  const command = [process.execPath, MAIN, ...`${SWEEP} --out out`.split(' ')];
  const { status, stderr } = execute('bash', ['-c', 'ulimit -f 8; exec "$@"', 'bash', ...command], folder);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot write to out: .*Finished runs are kept/)]);
  const kept = journalOf(folder, 'out');
  expect(kept.length).toBeGreaterThan(10);
  await succeeds(launch(`${SWEEP} --out out`, folder));
  expect(journalOf(folder, 'out').slice(0, kept.length)).toEqual(kept);
  await expectTheSameTable(folder, 'out');
});

test('runs that throw, exit or exhaust their memory fail alone', async () => {
  const mischief = `const kept = [];
    if (x === 1) throw new Error('unlucky');
    if (x === 3) process.exit(3);
    while (x === 4) kept.push(Array(10_000).fill(x));
    while (x === 5) kept.push(new Float64Array(1e6).fill(x));
    if (x === 6) Array(3e7).fill(0.5)`;
  const folder = folderWith({ 'mine.ts': scenarioWith(mischief) });
  const command = 'sweep mine.ts --vary x=0,1,3,4,5,6,7,8 --workers 2 --memory-limit 64 --out out';
  expect((await launch(command, folder).ended).status).toBe(1);
  const rows = csv(folder, 'out/results.csv');
  const errors = ['unlucky', 'ended its thread', '64 MB', '64 MB', '64 MB'];
  expect(rows.map(({ error }) => error)).toEqual(['', ...errors.map((text) => expect.stringContaining(text)), '', '']);
  expect(rows.filter(({ status }) => status === 'ok')).toHaveLength(3);
  expect(performative(rows[1].replay.split(' ').slice(1), folder).stderr).toContain('unlucky');
});

test('a run that hangs fails alone', async () => {
  const folder = folderWith({ 'mine.ts': scenarioWith('while (x === 1) extra++') });
  expect((await launch('sweep mine.ts --vary x=0,1,2 --workers 1 --time-limit 3 --out out', folder).ended).status).toBe(
    1,
  );
  const errors = csv(folder, 'out/results.csv').map(({ error }) => error);
  expect(errors).toEqual(['', expect.stringContaining('limit of 3 s'), '']);
});

test('two queue workers, while another sweep is kept out of the folder', async () => {
  const [folder, redis] = [folderWith(FILES), await startRedis()];
  const sweep = launch(`${SWEEP} --queue ${redis.url} --out out`, folder);
  await sweep.says('Waiting for a worker');
  const second = await launch(`${SWEEP} --out out`, folder).ended;
  expect(second).toEqual({ status: 2, output: expect.stringContaining('Another sweep is writing to out') });

  const elsewhere = folderWith({ 'copy.ts': FILES['mine.ts'], 'moved.csv': FILES['a.csv'] });
  const workers = [
    launch(`worker mine.ts --queue ${redis.url} --workers 1`, folder),
    launch(`worker copy.ts --queue ${redis.url} --workers 1 --file moved.csv`, elsewhere),
  ];
  await succeeds(sweep);
  await expectTheSameTable(folder, 'out');
  const ends = await Promise.all([sweep.ended, ...workers.map((worker) => worker.kill('SIGTERM'))]);
  expect(ends.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(JSON.stringify([ends, contentsOf(join(folder, 'out'))])).not.toMatch(/sesame|Refused/);
});

test('a queue whose worker, Redis and sweep are each killed', async () => {
  const [folder, redis] = [folderWith(FILES), await startRedis()];
  const startSweep = () => launch(`${SWEEP} --queue ${redis.url} --out out`, folder);
  const startWorker = () => launch(`worker mine.ts --queue ${redis.url} --workers 1`, folder);
  const [sweep, worker] = [startSweep(), startWorker()];
  await randomMoment(folder, 'out');
  await redis.kill();
  await startRedis(redis.port);
  await randomMoment(folder, 'out');
  await worker.kill();
  startWorker();
  await randomMoment(folder, 'out');
  expect((await sweep.kill()).status).toBe(null);
  await succeeds(startSweep());
  await expectTheSameTable(folder, 'out');
});

test('workers with other source or data refuse, and leave the runs to one that matches', async () => {
  const [folder, redis] = [folderWith(FILES), await startRedis()];
  const sweep = launch(`${SWEEP} --queue ${redis.url} --out out`, folder);
  for (const [change, reason] of [
    [{ 'mine.ts': FILES['mine.ts'].replace('/ x', '* x') }, 'source of mine differs'],
    [{ 'a.csv': 'v\n1\n' }, 'a.csv'],
  ]) {
    launch(`worker mine.ts --queue ${redis.url} --workers 1`, folderWith({ ...FILES, ...change }));
    await sweep.says(reason);
  }
  expect(journalOf(folder, 'out')).toEqual([]);
  launch(`worker mine.ts --queue ${redis.url} --workers 2`, folder);
  await succeeds(sweep);
  await expectTheSameTable(folder, 'out');
});

test('a worker loads a learner only if it was started with it', async () => {
  const learner = 'export default () => ({ observe() {}, update: () => [7] });';
  const [folder, redis] = [folderWith({ 'seven.ts': learner }), await startRedis()];
  const sweep = launch(`sweep mean-estimation --set learner=seven.ts --until 3 --queue ${redis.url} --out out`, folder);
  const unwilling = launch(`worker mean-estimation --queue ${redis.url}`, folder);
  await sweep.says('--file seven.ts');
  await unwilling.kill('SIGTERM');
  launch(`worker mean-estimation --queue ${redis.url} --file seven.ts`, folder);
  await succeeds(sweep);
  expect(csv(folder, 'out/results.csv')[0]['model.0']).toBe('7');
});

test('a Redis that cannot be used is an error that keeps the password to itself', async () => {
  const [folder, redis] = [folderWith(), await startRedis()];
  const silent = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  const closed = await freePort();
  for (const [place, reason] of [
    [`secret@127.0.0.1:${closed}`, 'ECONNREFUSED'],
    [`secret@127.0.0.1:${silent.address().port}`, 'no answer'],
    [`secret@127.0.0.1:${redis.port}`, 'WRONGPASS'],
    [`se/cret@127.0.0.1:${closed}`, '%2F'],
  ]) {
    const { status, output } = await launch(`sweep election --queue redis://:${place} --out out`, folder).ended;
    expect([status, output]).toEqual([2, expect.stringContaining(reason)]);
    expect(output).not.toContain('cret');
  }
  expect(contentsOf(folder)).toEqual({});
});

test('the installed package sweeps on threads, and says what a queue needs', async () => {
  const project = inject('project');
  writeFiles(project, {
    'sweeper.js': `import { election } from 'performative/scenarios';
      import { sweep } from 'performative/sweep';
      const options = { params: { voters: 50 }, vary: { pull: [0, 1] }, out: 'swept' };
      console.log((await sweep(election, options)).ok);
      await sweep(election, { ...options, queue: 'redis://127.0.0.1:${await freePort()}' }).catch((e) => console.log(e.message));`,
  });
  const { stdout, stderr } = execute(process.execPath, ['sweeper.js'], project);
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^2\n.*npm install bullmq ioredis/), '']);
});
