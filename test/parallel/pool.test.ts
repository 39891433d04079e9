import { pathToFileURL } from 'node:url';
import { loadScenario } from 'performative/node';
import { expect, test } from 'vitest';
import { loadClaims } from '../../src/node/code/claims.ts';
import { findScenario, referToScenario, referToVariant } from '../../src/parallel/references.ts';
import { addressOf } from '../../src/scenario/address.ts';
import { execute } from '../cli/performative.ts';
import { folderWith, ROOT } from '../folder.ts';

// Every run records which thread did it, and which scenario it was.
const CLAIMS = `import { threadId } from 'node:worker_threads';
import { extend, InputError, param, scenario } from 'performative';
import { map } from 'rxjs';
const record = (world, name, value) => world.record(name, world.at(1).pipe(map(value)));
const base = scenario({
  name: 'twin', until: 1,
  params: { fault: param.text(''), data: param.table(), learner: param.learner() },
  setup(world, { fault, data, learner }) {
    if (fault === 'input') throw new InputError('no such thing');
    if (fault === 'run') throw new RangeError('too far');
    world.population('agents', 1, () => (fault === 'class' ? { born: new (class Birth { year() { return 7; } })() } : {}));
    record(world, 'thread', () => threadId);
    record(world, 'rows', () => data?.size ?? 0);
  },
});
const twin = extend(base, { name: 'twin', setup: (world) => record(world, 'extended', () => 1) });
export default [{ scenario: base }, { scenario: twin }];`;

const SCRIPT = `const from = (path) => import(${JSON.stringify(pathToFileURL(ROOT).href)} + 'dist/' + path + '.js');
const { appendFileSync } = await import('node:fs');
const [{ withPool }, { loadFile, loadLearner }, { readTable }, { runJob }, { extend, parseTable }] = await Promise.all(
  ['sweep/index', 'node/code/scenarios', 'node/inputs', 'scenario/runner', 'index'].map((path) => from('src/' + path)));
const [base, twin] = (await loadFile('claims.ts')).scenarios;
const [edited] = (await loadFile('edited.ts')).scenarios;
appendFileSync('edited.ts', '// edited');
const seen = {};
seen.small = await withPool({ workers: 2, startAfter: 1000 }, async (runner) => (await runner(runJob, base, {})).summary);
await withPool({ workers: 2, startAfter: 0 }, async (runner) => {
  const see = async (name, scenario, params, job = runJob) => {
    seen[name] = await runner(job, scenario, { params }).then(
      ({ summary }) => summary,
      ({ name, cause, replay }) => ({ name, cause: cause?.name, replay }));
  };
  await see('base', base, { data: await readTable('a.csv'), learner: await loadLearner('learner.ts') });
  await see('twin', twin);
  await see('unaddressed', extend(twin, { name: 'twin' }));
  await see('edited', edited);
  await see('closure', base, { learner: () => ({}) });
  await see('unsaved', base, { data: parseTable(Buffer.from('v\\n1\\n2\\n3\\n'), 'a.csv') });
  await see('namesake', base, {}, { name: 'run', perform: () => ({ summary: 'its own' }) });
  await see('input', base, { fault: 'input' });
  await see('run', base, { fault: 'run' });
  seen.year = (await runner(runJob, base, { params: { fault: 'class' }, outcomes: true })).agents('agents')[0].born.year();
});
console.log(JSON.stringify(seen));`;

test('a pool does on threads what can cross to them unchanged, and the rest here', () => {
  const folder = folderWith({
    'claims.ts': CLAIMS,
    'edited.ts': CLAIMS,
    'learner.ts': 'export default () => ({});',
    'a.csv': 'v\n1\n2\n',
    'script.mjs': SCRIPT,
  });
  const { stdout, stderr } = execute(process.execPath, ['script.mjs'], folder);
  expect(stderr).toBe('');
  const onThread = expect.toSatisfy((id) => id > 0);
  expect(JSON.parse(stdout)).toEqual({
    small: { thread: 0, rows: 0 },
    base: { thread: onThread, rows: 2 },
    twin: { thread: onThread, rows: 0, extended: 1 },
    unaddressed: { thread: 0, rows: 0, extended: 1 },
    edited: { thread: 0, rows: 0 },
    closure: { thread: 0, rows: 0 },
    unsaved: { thread: 0, rows: 3 },
    namesake: 'its own',
    input: { name: 'InputError' },
    run: { name: 'RunError', cause: 'RangeError', replay: expect.stringContaining('claims.ts#twin') },
    year: 7,
  });
});

test('the scenario of every built-in claim can be found again', async () => {
  for (const { scenario } of await loadClaims()) {
    expect(await findScenario(referToScenario(scenario) ?? (await referToVariant(scenario)))).toBe(scenario);
  }
});

test('the address in a replay command leads back to that scenario, and names no folder of the installation', async () => {
  for (const { scenario } of await loadClaims()) {
    expect(addressOf(scenario)).toMatch(/^[\w-]+(\/[^/#]+)?$/);
    expect(await loadScenario(addressOf(scenario))).toBe(scenario);
  }
});
