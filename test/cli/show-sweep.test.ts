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
