import { pathToFileURL } from 'node:url';
import { loadScenario } from 'performative/node';
import { expect, test } from 'vitest';
import { loadClaims } from '../../src/node/code/claims.ts';
import { addressOf } from '../../src/scenario/locator.ts';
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
    if (fault === 'run') throw Object.assign(new RangeError('too far'), { threadId });
    if (fault === 'thread' && threadId > 0) throw new TypeError('only on a thread');
    world.population('agents', 1, () => (fault === 'class' ? { born: new (class Birth { year() { return 7; } })() } : {}));
    record(world, 'thread', () => threadId);
    record(world, 'rows', () => data?.size ?? 0);
  },
});
const twin = extend(base, { name: 'twin', setup: (world) => record(world, 'extended', () => 1) });
export default [{ scenario: base }, { scenario: twin }];`;

const SCRIPT = `const from = (path) => import(${JSON.stringify(pathToFileURL(ROOT).href)} + 'dist/' + path + '.js');
const { appendFileSync } = await import('node:fs');
const [{ withPool }, { loadFile, loadLearner }, { readTable }, { runJob }, { extend, InputError, parseTable, RunError }] = await Promise.all(
  ['sweep/index', 'node/code/scenarios', 'node/inputs', 'scenario/runner', 'index'].map((path) => from('src/' + path)));
const [base, twin] = (await loadFile('claims.ts')).scenarios;
const [edited] = (await loadFile('edited.ts')).scenarios;
appendFileSync('edited.ts', '// edited');
const seen = { notices: [] };
const onNotice = (text) => seen.notices.push(text);
seen.small = await withPool({ workers: 2, startAfter: 1000 }, async (runner) => (await runner(runJob, base, {})).summary);
await withPool({ workers: 2, startAfter: 0, onNotice }, async (runner) => {
  const see = async (name, scenario, params, job = runJob) => {
    seen[name] = await runner(job, scenario, { params }).then(
      ({ summary }) => summary,
      (error) => ({
        isOfClass: error instanceof { InputError, RunError }[error.name] && (!error.cause || error.cause instanceof globalThis[error.cause.name]),
        name: error.name, message: error.message, replay: error.replay, cause: error.cause && { ...error.cause },
      }));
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
  await see('thread', base, { fault: 'thread' });
  await see('edited', edited);
  seen.year = (await runner(runJob, base, { params: { fault: 'class' }, outcomes: true })).agents('agents')[0].born.year();
});
console.log(JSON.stringify(seen));`;

test('a pool does on threads what can cross to them unchanged, reports their errors, and says why the rest stays here', () => {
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
    input: { isOfClass: true, name: 'InputError', message: 'no such thing' },
    run: {
      isOfClass: true,
      name: 'RunError',
      message: expect.stringContaining('too far'),
      replay: "performative run 'claims.ts#twin' --set fault=run --seed 1",
      cause: { name: 'RangeError', threadId: onThread },
    },
    thread: expect.objectContaining({ isOfClass: true, message: expect.stringContaining('only on a thread') }),
    notices: [
      'could run the program again',
      'edited.ts has changed',
      'cannot load a learner',
      'a.csv has changed',
      '"run" is not one',
      'instances of classes',
    ].map((text) => expect.stringContaining(text)),
    year: 7,
  });
});

test('the address in a replay command leads back to that scenario, and names no folder of the installation', async () => {
  for (const { scenario } of await loadClaims()) {
    expect(addressOf(scenario)).toMatch(/^[\w-]+$/);
    expect(await loadScenario(addressOf(scenario))).toBe(scenario);
  }
});
