import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { param, run, scenario } from 'performative';
import { merge, openSweep, sweep } from 'performative/sweep';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { drawChart } from '../../src/charts/terminal/terminal.ts';
import { plainText } from '../../src/charts/text.ts';
import { sweepCharts } from '../../src/sweep/figures/charts.ts';
import { lockFolder } from '../../src/sweep/lock.ts';
import { folderWith, writeFiles } from '../folder.ts';
import { contentsOf, csv, read } from './helpers.ts';

let started = 0;
const toy = scenario({
  name: 'toy',
  params: { x: param.real(0), seed: param.real(0), note: param.text(''), list: param.reals([-1, 2]) },
  until: 2,
  setup(world, { x }) {
    started++;
    const noise = world.random('noise');
    world.record('x', world.every(1).pipe(map(() => x + noise.uniform())));
    world.record('pair', world.at(1).pipe(map(() => [-1 / x, Number.NaN])));
    if (x === 13) throw new Error('unnoisey');
  },
});

const design = { vary: { x: [0, 1, 2] }, replicates: 4, onNotice() {} };

async function swept(options = {}, what = toy) {
  const out = folderWith();
  await sweep(what, { ...design, ...options, out });
  return out;
}

test('rows keep clashing names apart, text as text, and numbers as they were', async () => {
  const [row] = csv(await swept({ params: { note: '=1+1' } }), 'results.csv');
  const result = run(toy, { seed: Number(row.seed) });
  expect(row).toEqual({
    ...{ x: '0', 'param.seed': '0', note: "'=1+1", list: '-1,2' },
    ...{ replicate: '0', seed: row.seed, digest: result.digest, status: 'ok' },
    ...{
      'summary.x': String(result.last('x')),
      'pair.0': '-Infinity',
      'pair.1': 'NaN',
      error: '',
      replay: '',
      run: '0',
    },
  });
});

test('the summary is the mean of the rows that succeeded, with its t interval', async () => {
  const out = await swept({ vary: { x: [1, 13] } });
  const values = csv(out, 'results.csv')
    .slice(0, 4)
    .map((row) => Number(row['summary.x']));
  const mean = values.reduce((a, b) => a + b) / 4;
  const error = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 3 / 4);
  const [good, bad] = csv(out, 'summary.csv');
  expect(Number(good['x.high'])).toBeCloseTo(mean + 3.182446 * error, 5);
  expect(bad).toMatchObject({ x: '13', ok: '0', failed: '4', 'x.mean': '' });
});

test('a stopped sweep has every point, and resumes without repeating its runs', async () => {
  const stop = new AbortController();
  const out = await swept({ signal: stop.signal, onProgress: (done) => done === 6 && stop.abort() });
  expect(csv(out, 'summary.csv').map(({ ok }) => ok)).toEqual(['2', '2', '2']);
  started = 0;
  expect(await sweep(toy, { ...design, out })).toEqual({ runs: 12, ok: 12, failed: 0 });
  // One old run and one new one are repeated, as checks.
  expect(started).toBe(6 + 2);
  expect(read(out, 'results.csv')).toBe(read(await swept(), 'results.csv'));
});

test('a damaged line costs only its own run', async () => {
  const out = await swept();
  const whole = read(out, 'results.csv');
  writeFiles(out, { 'runs.jsonl': read(out, 'runs.jsonl').replace('"run":5,', '\0\0\0').slice(0, -20) });
  await sweep(toy, { ...design, out });
  expect(read(out, 'results.csv')).toBe(whole);
});

test.each([
  [{ replicates: 5 }, '--replicates was 4 and is now 5'],
  [{ vary: { x: [0, 1, 3] } }, 'the values of x differ'],
  [{ params: { note: 'a' } }, 'note was the default and is now a'],
  [{ seed: 2 }, '--seed was 1'],
  [{ shard: '1/2' }, '--shard was 1/1'],
])('a folder is left as it was by another sweep: %j', async (change, message) => {
  const out = await swept();
  const before = contentsOf(out);
  await expect(sweep(toy, { ...design, ...change, out })).rejects.toThrow(message);
  expect(contentsOf(out)).toEqual(before);
});

test("somebody's own results.csv is not overwritten", async () => {
  const out = folderWith({ 'results.csv': 'mine' });
  await expect(sweep(toy, { ...design, out })).rejects.toThrow('not of a sweep');
  expect(contentsOf(out)).toEqual({ 'results.csv': 'mine' });
});

test('state that leaks between runs is caught', async () => {
  let leak = 0;
  const setup = (world) => world.record('y', world.at(1).pipe(map(() => leak++)));
  await expect(swept({ vary: {} }, scenario({ name: 'leaky', until: 1, setup }))).rejects.toThrow('outside setup');
});

test('of those who want a folder at once, one gets it', async () => {
  const folder = folderWith();
  const claims = await Promise.allSettled([1, 2, 3].map(() => lockFolder(folder)));
  expect(claims.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
  claims.find(({ value }) => value).value.release();
  expect(contentsOf(folder)).toEqual({});
});

test("a dead process's lock lapses at once, and another machine's when its heartbeat stops", async () => {
  const dead = `.lock,${encodeURIComponent(hostname())},${spawnSync(process.execPath, ['-v']).pid},a`;
  const folder = folderWith({ [dead]: '', '.lock,elsewhere,7,b': '' });
  await expect(lockFolder(folder)).rejects.toThrow('process 7 on elsewhere');
  utimesSync(join(folder, '.lock,elsewhere,7,b'), 0, Date.now() / 1000 - 31);
  (await lockFolder(folder)).release();
  expect(contentsOf(folder)).toEqual({});
});

test('shards merge in any order, and a missing one can be made up', async () => {
  const [one, two] = [await swept({ shard: '1/3' }), await swept({ shard: '2/3' })];
  const out = folderWith();
  expect(await merge([two, one, two], out)).toEqual({ runs: 12, ok: 8, failed: 0 });
  await sweep(toy, { ...design, out });
  expect(read(out, 'results.csv')).toBe(read(await swept(), 'results.csv'));

  const mixed = join(folderWith(), 'mixed');
  await expect(merge([one, await swept({ shard: '2/3', seed: 2 })], mixed)).rejects.toThrow('not shards of one sweep');
  expect(existsSync(mixed)).toBe(false);
});

test('Parquet holds every number of every series', async () => {
  const out = await swept({ series: true });
  const rows = await parquetReadObjects({ file: new Uint8Array(readFileSync(join(out, 'series.parquet'))).buffer });
  const [first, second] = run(toy, { seed: Number(csv(out, 'results.csv')[1].seed) }).trace('x');
  expect(rows).toHaveLength(12 * 4);
  expect(rows.filter((row) => row.run === 1)).toEqual([
    { run: 1, series: 'x', time: 1, component: 0, value: first },
    { run: 1, series: 'x', time: 2, component: 0, value: second },
    { run: 1, series: 'pair', time: 1, component: 0, value: -Infinity },
    { run: 1, series: 'pair', time: 1, component: 1, value: Number.NaN },
  ]);
});

test.each([
  [{ vary: { x: [1, 2], note: ['a', 'b'] } }, ['band', 'line', 'band', 'line']],
  [{ vary: { seed: [1, 2], x: [1, 2, 3] } }, ['band', 'line', 'band', 'line']],
  [{ vary: { x: '1:2:5', seed: '1:5:5' }, replicates: 1 }, ['heat']],
  [{ vary: { x: '1:2' }, samples: 3 }, ['points']],
])('the chart suits the design %j', async (options, kinds) => {
  const stored = await openSweep(await swept(options));
  const [chart] = sweepCharts(stored.manifest, [...stored.points()], 'x');
  stored.close();
  expect(chart.layers.map(({ kind }) => kind)).toEqual(kinds);
  expect(drawChart(chart).map(plainText).join('\n')).toMatch(/─┬? x/);
});
