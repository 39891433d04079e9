import { readFileSync, rmSync } from 'node:fs';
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
      world.every(1).subscribe(() => list.next([1, 2, 3, 4, 5, 6, 7]));`),
  });
  expect(performative('sweep mine.ts --workers 1 --out out', folder).stdout).toMatch(
    /runs +weights\.0 +weights\.1 +weights\.2 +weights\.3 +weights\.4 +weights\.4\.count +clock +clock\.count$/m,
  );
});

test.each(['late', 'clock.3'])('--plot %s, which no run recorded, is an error that keeps the runs', (name) => {
  const folder = folderWith({
    'mine.ts': scenarioSource("world.record('clock', world.every(1)); world.record('late', world.at(1e6));"),
  });
  const { status, stderr } = performative(`sweep mine.ts --workers 1 --plot ${name} --out a.svg`, folder);
  expect(status).toBe(2);
  expect(stderr).toContain(`No run ended with a value of ${name}, so --plot cannot use it. There are: clock.`);
  const [, kept] = /Add --out (\S+) to use them again/.exec(stderr);
  expect(readFileSync(join(kept, 'results.csv'), 'utf8')).toContain('clock');
  rmSync(kept, { recursive: true });
});

const TOLLS = {
  'mine.ts': `import { param, scenario } from 'performative';
export default scenario({
  name: 'mine',
  params: { toll: param.real(1) },
  until: 2,
  guide: ({ toll }) => ({
    params: { toll: { label: 'road toll', unit: 'euros' } },
    series: { waits: { label: 'wait', components: ['north', 'south'] }, paid: { label: 'paid at ' + toll } },
  }),
  setup: (world, { toll }) => world.recordAll(world.every(1), { waits: () => [toll, 2], paid: () => toll * (5 - toll) }),
});`,
};

test("a sweep's charts take the guide's words where all points agree, and its data keep the names in code", () => {
  const folder = folderWith(TOLLS);
  const { stdout } = performative(
    'sweep mine.ts --vary toll=1,2 --workers 1 --out a.csv --chart waits --out runs',
    folder,
  );
  expect(stdout).toMatch(/^wait$/m);
  expect(stdout).toMatch(/ north\n.* south\n/);
  expect(stdout).toMatch(/^paid$/m);
  expect(stdout).toMatch(/─┬? road toll \(euros\)/);
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toContain('\nwaits,waits.1,toll,waits,1,2,');
  expect(performative('merge runs --scenario mine.ts --out copy', folder).stdout).toBe(
    stdout.replaceAll('runs/', 'copy/'),
  );
  expect(performative('merge runs --scenario election --out other', folder).stderr).toContain(
    'not a sweep of election',
  );
});

test('merge finds the guide of a built-in scenario', () => {
  const folder = folderWith();
  const { stdout } = performative(
    'sweep election --set voters=9 --until 1 --vary pull=0,1 --workers 1 --out runs',
    folder,
  );
  expect(performative('merge runs --out copy', folder).stdout).toBe(stdout.replaceAll('runs/', 'copy/'));
});

test('one series is charted against another, in the order of the parameter', () => {
  const folder = folderWith(TOLLS);
  const { stdout } = performative(
    'sweep mine.ts --vary toll=4,1,2 --plot paid --plot waits --over waits.0 --workers 1 --out a.csv',
    folder,
  );
  expect(stdout).toContain('as toll goes from 1 to 4');
  expect(stdout.match(/─┬? wait: north/g)).toHaveLength(2);
  expect(readFileSync(join(folder, 'a.csv'), 'utf8')).toContain(
    ['1,4', '2,6', '4,4'].map((point) => `paid,,waits.0,paid,${point},,,\n`).join(''),
  );
});

test('legends take the labels given to record, unless they differ between points', () => {
  const folder = folderWith({
    'mine.ts': `import { param, scenario } from 'performative';
export default scenario({
  name: 'mine',
  params: { toll: param.real(1) },
  until: 1,
  setup(world, { toll }) {
    const shares = world.channel('shares');
    world.record('fixed', shares, { labels: ['north', 'south'] });
    world.record('moving', shares, { labels: toll > 1 ? ['east', 'west'] : ['west', 'east'] });
    world.every(1).subscribe(() => shares.next([toll, 3]));
  },
});`,
  });
  const { stdout } = performative('sweep mine.ts --vary toll=1,2 --workers 1 --out runs', folder);
  expect(stdout).toMatch(/ south$.* north$/ms);
  expect(stdout).not.toMatch(/east|west/);
  expect(performative('merge runs --scenario mine.ts --out copy', folder).stdout).toContain(' north\n');
});
