import { readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, folderWith, scenarioSource } from '../folder.ts';
import { execute, MAIN, performative } from './performative.ts';

const OUR_STACK = /dist[\\/]src|node:internal|bundle\.mjs/;

const files = {
  'syntax.ts': "const é = 'fine';\nconst ü = ;\n",
  'none.ts': 'export const answer = 42;',
  'throws.ts': "\nthrow new Error('not today');",
  'package.ts': "import 'left-pad';",
  'export.ts': "import { scenaro } from 'performative'; scenaro();",
  'endless.ts': scenarioSource('for (;;);'),
  'gap.csv': 'income,default\n1,0\n,1\n3,1\n',
  'reads.ts': scenarioSource('', "import { readTable } from 'performative/node'; await readTable('gap.csv');"),
  'huge.csv': '',
};

test.each([
  ['run electoin', 'Did you mean "election"?'],
  ['run syntax', 'Did you mean the file syntax.ts?'],
  ['run election --set pul=1', 'Did you mean "pull"?'],
  ['run election --set pull=100', 'pull must be from -40 to 40, but is 100'],
  ['run election --set pull', 'name=value'],
  ['run election --seed 1.5', '--seed must be a whole number'],
  ['run election --until -1', '--until must be from 0'],
  ['run election --set voters=5000000000', 'do not fit in memory'],
  ['run election --intervene {at:1}', 'is not an intervention'],
  ['run election --intervene {"at":1,"set":{"pull":1}}', 'pull is not a lever'],
  ['run election --follow voters', 'as in voters:17'],
  ['run election --follow votrs:1', 'Did you mean "voters"?'],
  ['run election --jsno', 'Did you mean --json?'],
  ['rnu election', 'Did you mean run?'],
  ['run missing.ts', 'Cannot read missing.ts: no such file'],
  ['run syntax.ts', 'syntax.ts:2:11: Unexpected ";"'],
  ['run none.ts', 'export default scenario'],
  ['run throws.ts', 'not today\n  at throws.ts:2:7'],
  ['run package.ts', 'package.ts:1:8: Cannot find "left-pad"'],
  ['run export.ts', "'scenaro'"],
  ['run credit --set data=huge.csv', 'over the limit of 100 MB'],
  ['run credit --set data=.', 'is a folder'],
  ['run credit --set data=gap.csv', 'line 3, column "income"'],
  ['run credit --set learner=none.ts', 'is not a learner'],
  ['run endless.ts --out nowhere/a.json', 'there is no folder nowhere'],
  ['run endless.ts --out a.xlsx', 'Unknown file extension ".xlsx"'],
  ['run endless.ts --out endless.ts', 'is an input of this run'],
  ['run reads.ts --out gap.csv', 'is an input of this run'],
  ['replay gap.csv', 'gap.csv is not a saved result'],
  ["new it's", 'cannot name a scenario'],
])('%s is refused', (args, message) => {
  const folder = folderWith(files);
  truncateSync(join(folder, 'huge.csv'), 100_000_001);
  const { status, stdout, stderr } = performative(args, folder);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(OUR_STACK);
  expect([status, stdout]).toEqual([2, '']);
});

test("--out never replaces the run's table, even under another name", () => {
  const table = fixture('tables/applicants.csv');
  const folder = folderWith({ 'data.csv': table });
  symlinkSync('data.csv', join(folder, 'link.csv'));
  expect(performative('run credit --set data=data.csv --out link.csv', folder).stderr).toContain('is an input');
  expect(readFileSync(join(folder, 'data.csv'), 'utf8')).toBe(table);
});

test.each([
  [
    'an error',
    `world.at(2).subscribe(() => { throw new Error('boom'); });`,
    /time 2.*boom\n {2}at a\.ts:4:\d+\nReplay: performative run a\.ts --seed 1/,
  ],
  [
    'late work',
    `const c = world.channel('c'); (async () => { await 0; c.next(1); })();`,
    /not running.*\n {2}at a\.ts:4:/,
  ],
  [
    'late work whose error is swallowed',
    `const c = world.channel('c'); (async () => { await 0; try { c.next(1); } catch {} })();`,
    /not running/,
  ],
])("%s fails the run, pointing to the user's line, and saves nothing", (_, body, message) => {
  const folder = folderWith({ 'a.ts': scenarioSource(body) });
  const { status, stdout, stderr } = performative('run a.ts --json --out a.json', folder);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(OUR_STACK);
  expect([status, stdout, readdirSync(folder)]).toEqual([1, '', ['a.ts']]);
});

test('a population that outgrows memory is stopped before the process is', () => {
  const folder = folderWith({
    'a.ts': scenarioSource(
      `const hoarders = world.population('hoarders', 0, (random) => ({ hoard: random.normals(500) }));
      world.every(0.000001).subscribe(() => hoarders.add());`,
    ),
  });
  const { status, stderr } = execute(process.execPath, ['--max-old-space-size=256', MAIN, 'run', 'a.ts'], folder);
  expect(stderr).toMatch(/hoarders have grown to [\d,]+, and memory is nearly full\. Use fewer/);
  expect(status).toBe(2);
});

test('a built-in scenario that a file runs for itself is replayed by its name', () => {
  const top = `import { start } from 'performative'; import { election } from 'performative/scenarios';
    start(election, { params: { voters: 5 } }).world.channel('late').next();`;
  const { stderr } = performative('run a.ts', folderWith({ 'a.ts': scenarioSource('', top) }));
  expect(stderr).toContain('Replay: performative run election');
});

test.each([
  ['beats({ ...last, against: {}, score: () => 1, by: 0 })', '`by` must be'],
  ['claim({ ...last, given: { refresh: between(0, 2) }, measure, expect: near(0, { within: 1 }) })', 'refresh'],
])('a malformed claim is refused before any other is checked: %s', (malformed, message) => {
  const folder = folderWith({
    'claims.ts': `import { beats, between, claim, near } from 'performative/claims';
import { meanEstimation as scenario } from 'performative/scenarios';
const [last, measure] = [{ name: 'last', scenario, until: 1, params: { people: 2 } }, () => 0];
export default [claim({ ...last, name: 'first', measure, expect: near(0, { within: 1 }) }), ${malformed}];`,
  });
  const { status, stdout, stderr } = performative('check claims.ts --quick --workers 1', folder);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(new RegExp(`Claim "last": .*${message}`));
});
