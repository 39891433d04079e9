import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { openSweep } from 'performative/sweep';
import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';
import { fixture, folderWith, ROOT, writeFiles } from '../folder.ts';
import { contentsOf, csv, read, scenarioWith } from './helpers.ts';

const RESUME = 'sweep drift.ts --vary pull=-1:1:3 --replicates 4 --workers 1 --out half-finished';

/** The stored sweeps, as if other versions had begun them. */
function oldSweeps() {
  const folder = folderWith();
  cpSync(join(ROOT, 'fixtures/sweeps'), folder, { recursive: true });
  const manifest = JSON.parse(read(folder, 'half-finished/sweep.json'));
  const versions = { performative: '0.0.1', node: '18.0.0' };
  writeFiles(folder, { 'half-finished/sweep.json': JSON.stringify({ ...manifest, versions }) });
  return folder;
}

test.each([
  ['finished', 12],
  ['half-finished', 7],
])('opens the %s sweep of format 1', async (name, ok) => {
  const stored = await openSweep(join(ROOT, 'fixtures/sweeps', name));
  expect(stored).toMatchObject({ runs: 12, ok, failed: 0 });
  expect([...stored.rows()][0].summary.centre).toBe(
    Number(csv(ROOT, 'fixtures/sweeps/finished/results.csv')[0].centre),
  );
  expect([...stored.points()].map(({ params }) => params.pull)).toEqual([-1, 0, 1]);
  stored.close();
});

test('resumes a sweep of format 1 in another folder, with other versions', () => {
  const folder = oldSweeps();
  const { status, stdout } = performative(RESUME, folder);
  expect([status, stdout]).toEqual([0, expect.stringContaining('12 of 12 runs')]);
  expect(read(folder, 'half-finished/results.csv')).toBe(fixture('sweeps/finished/results.csv'));
});

test('refuses to resume with versions that give other results', () => {
  const folder = oldSweeps();
  const journal = read(folder, 'half-finished/runs.jsonl').replace(/[^\n]*$/, '');
  writeFiles(folder, { 'half-finished/runs.jsonl': journal.replaceAll('"digest":"', '"digest":"0') });
  const before = contentsOf(join(folder, 'half-finished'));
  const { status, stderr } = performative(RESUME, folder);
  expect([status, stderr]).toEqual([2, expect.stringContaining('begun with performative 0.0.1 and node 18.0.0')]);
  expect(contentsOf(join(folder, 'half-finished'))).toEqual(before);
});

test('a sweep knows its source and its data by their contents', () => {
  const top = "import { readTable } from 'performative/node'; const own = await readTable('own.csv');";
  const source = scenarioWith('extra = params.data.size + own.size', top, 'data: param.table()');
  const folder = folderWith({ 'mine.ts': source, 'a.csv': 'v\n1\n2\n', 'own.csv': 'v\n1\n' });
  const command = 'sweep mine.ts --set data=a.csv --workers 1 --out out';
  expect(performative(command, folder)).toMatchObject({ status: 0, stderr: '' });
  expect(Math.floor(Number(csv(folder, 'out/results.csv')[0].y))).toBe(3);
  writeFiles(folder, { 'a.csv': 'v\n1\n3\n', 'own.csv': 'v\n2\n' });
  const { status, stderr } = performative(command, folder);
  expect([status, stderr]).toEqual([2, expect.stringContaining('source differs; the file given as data differs')]);
});
