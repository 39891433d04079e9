import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../folder.ts';
import { performative } from './performative.ts';

const files = {
  'bare.gz': gzipSync('35 own 1\n45 rent 0\n24 own 0\n50 own 1\n'),
  'loans.xlsx': readFileSync(join(ROOT, 'fixtures/tables/loans-sheets.xlsx')),
  'loans.parquet': readFileSync(join(ROOT, 'fixtures/tables/loans-zstd.parquet')),
};
const BARE = 'credit --until 1 --set data=bare.gz --set data.header=age,home,default';

test('a run says which columns it chose, aside under --json', () => {
  const folder = folderWith(files);
  const said = 'Columns used from bare.gz: age\nColumns left: home (not numbers); default (the label)\n';
  expect(performative(`run ${BARE}`, folder).stdout).toContain(said);
  const { stdout, stderr } = performative(`run ${BARE} --json`, folder);
  expect([JSON.parse(stdout).columns.data.used, stderr]).toEqual([['age'], said]);
});

test.each([
  BARE,
  'census --until 1 --set data=loans.xlsx --set data.sheet=Loans',
  'census --until 1 --set data=loans.parquet',
])('%s gives one result when run, replayed and on a thread', (args) => {
  const folder = folderWith(files);
  expect(performative(`sweep ${args} --replicates 1 --workers 1 --out swept`, folder).status).toBe(0);
  const { seed, digest } = JSON.parse(readFileSync(join(folder, 'swept/runs.jsonl'), 'utf8'));
  expect(JSON.parse(performative(`run ${args} --seed ${seed} --json --out run.json`, folder).stdout).digest).toBe(
    digest,
  );
  expect(performative('replay run.json', folder).stdout).toContain('The digest matches');
});
