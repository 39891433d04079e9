import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, scenarioSource } from '../folder.ts';
import { performative } from './performative.ts';

test("a long list does not crowd other series out of a sweep's report", () => {
  const folder = folderWith({
    'mine.ts': scenarioSource(`
      const list = world.channel('list');
      world.record('weights', list);
      world.record('clock', world.every(1));
      world.every(1).subscribe(() => list.next([1, 2, 3]));`),
  });
  expect(performative('sweep mine.ts --workers 1 --out out', folder).stdout).toMatch(
    /weights\.0 +weights\.0\.count +weights\.1 +weights\.1\.count +clock +clock\.count/,
  );
});

test("a sweep's charts take the guide's words where all points agree, and its data keep the names in code", () => {
  const folder = folderWith({
    'mine.ts': `import { param, scenario } from 'performative';
export default scenario({
  name: 'mine',
  params: { toll: param.real(1) },
  until: 2,
  guide: ({ toll }) => ({
    params: { toll: { label: 'road toll', unit: 'euros' } },
    series: { waits: { label: 'wait', components: ['north', 'south'] }, paid: { label: 'paid at ' + toll } },
  }),
  setup: (world, { toll }) => world.recordAll(world.every(1), { waits: () => [toll, 2], paid: () => toll }),
});`,
  });
  const { stdout } = performative('sweep mine.ts --vary toll=1,2 --workers 1 --out a.csv --chart waits.1', folder);
  expect(stdout).toMatch(/^wait: south$/m);
  expect(stdout).toMatch(/^paid$/m);
  expect(stdout).toMatch(/─┬? road toll \(euros\)/);
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toContain('\nwaits.1,,toll,waits.1,1,2,');
});
