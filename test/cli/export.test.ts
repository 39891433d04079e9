import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../folder.ts';
import { performative } from './performative.ts';

test('an export names a table and a learner without their folders, and says whose code it holds', () => {
  const folder = folderWith({
    'client-x/loans.csv': 'income,default\n10,1\n20,0\n',
    'client-x/fixed.ts': 'export default () => ({ observe() {}, update: () => [0, 0] });',
  });
  const settings = '--set data=client-x/loans.csv --set learner=client-x/fixed.ts';
  const { stdout } = performative(`explore credit ${settings} --export site --publish-tables`, folder);
  expect(stdout).toContain('It holds the code of client-x/fixed.ts.');

  const page = readFileSync(join(folder, 'site/index.html'), 'utf8');
  expect(page.includes('client-x')).toBe(false);
  const { home, worker } = JSON.parse(/id="payload".*?>(.*?)<\/script>/.exec(page)[1]);
  expect(home).toMatchObject({ 'set.data': 'loans.csv', 'set.learner': 'fixed.ts' });
  for (const name of ['"loans.csv"', '"fixed.ts"']) expect(worker.includes(name), name).toBe(true);
});
