import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { run } from 'performative';
import { loadParams, loadScenario, provenanceOf, readResult, readTable, writeResult } from 'performative/node';
import { credit, election } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { workerBuild } from '../../src/explorer/server/worker-bundle.ts';
import { loadModule } from '../../src/node/code/user-code.ts';
import { addressOf, sourceOf } from '../../src/scenario/locator.ts';
import { fixture, folderWith, ROOT } from '../folder.ts';

const CLAIMS = `import { scenario } from 'performative';
import { election } from 'performative/scenarios';
const make = (name: string) => scenario({ name, until: 1, setup() {} });
export const named = make('named');
export default [{ scenario: make('claimed') }, { scenario: election }, make('twin'), make('twin'), null];`;

test('a built-in name gives the exported scenario', async () => {
  expect(await loadScenario('election')).toBe(election);
});

test('FILE#NAME finds scenarios among exports, arrays and claims', async () => {
  const file = join(folderWith({ 'c#/claims.ts': CLAIMS }), 'c#/claims.ts');
  for (const name of ['named', 'claimed'])
    expect(addressOf(await loadScenario(`${file}#${name}`))).toBe(`${file}#${name}`);
  expect(addressOf(await loadScenario(`${file}#election`))).toBe('election');
  await expect(loadScenario(`${file}#claimd`)).rejects.toThrow('Did you mean "claimed"?');
  await expect(loadScenario(`${file}#twin`)).rejects.toThrow('2 scenarios');
  await expect(loadScenario(file)).rejects.toThrow(`${file}#named`);
});

test('each file keeps its own import.meta, and packages load from beside it', async () => {
  const folder = folderWith({
    'main.mjs': `export { url } from './lib/where.ts'; export { default as old } from './old.cjs'; export { one } from 'one'; export const dir = import.meta.dirname; // end`,
    'lib/where.ts': `export const url: string = import.meta.url;`,
    'old.cjs': `module.exports = require('node:path').basename('a/b');`,
    'node_modules/one/package.json': '{ "type": "module", "exports": "./one.js" }',
    'node_modules/one/one.js': 'export const one = 1;',
  });
  const { exports, source } = await loadModule(join(folder, 'main.mjs'));
  expect({ ...exports }).toEqual({
    url: expect.stringMatching(/%C3%A9-\w+\/lib\/where\.ts$/),
    old: 'b',
    one: 1,
    dir: folder,
  });
  expect(source.files).toEqual(['lib/where.ts', 'main.mjs', 'old.cjs'].map((name) => join(folder, name)));
});

test('every way of asking where a file lies gives its own place', async () => {
  const folder = folderWith({
    'main.ts': `export * from './lib/modern.ts'; export * from './lib/own.mjs'; export { default as old } from './lib/old.cjs';`,
    'lib/modern.ts': `const { dirname, filename, resolve } = import.meta;
      export const modern = [dirname, filename, __dirname, import.meta['dirname']];
      export const resolved = [resolve('./a.csv'), import.meta.resolve('one')];`,
    'lib/own.mjs': `const __dirname = 'mine'; export const own = __dirname;`,
    'lib/old.cjs': `module.exports = [__dirname, __filename, require.resolve('./own.mjs')];`,
    'lib/node_modules/one/package.json': '{ "exports": { "import": "./one.mjs" } }',
    'lib/node_modules/one/one.mjs': '',
  });
  const lib = (name = '') => join(folder, 'lib', name);
  expect({ ...(await loadModule(join(folder, 'main.ts'))).exports }).toEqual({
    modern: [lib(), lib('modern.ts'), lib(), lib()],
    resolved: ['a.csv', 'node_modules/one/one.mjs'].map((name) => pathToFileURL(lib(name)).href),
    own: 'mine',
    old: [lib(), lib('old.cjs'), lib('own.mjs')],
  });
});

test('a CommonJS package has the same exports in Node and in the explorer', async () => {
  const folder = folderWith({
    'main.ts': `import whole, { grow } from 'trees'; import * as all from 'trees'; import call from 'callable';
export const seen = [grow(), whole.grow(), all.grow(), call()];`,
    'node_modules/trees/package.json': '{ "main": "umd.js", "module": "esm.js" }',
    // Node cannot read these names from the text.
    'node_modules/trees/umd.js': `((out) => { out.__esModule = true; out.grow = require('callable'); })(exports);`,
    'node_modules/trees/esm.js': 'export const grow = () => 0;',
    'node_modules/callable/index.js': 'module.exports = () => 7;',
  });
  const file = join(folder, 'main.ts');
  expect((await loadModule(file)).exports.seen).toEqual([7, 7, 7, 7]);

  const stdin = { contents: `import { seen } from './main.ts'; report(seen);`, resolveDir: folder };
  const { outputFiles } = await build({ ...workerBuild({ file, tables: [], learners: [] }, false), stdin });
  const seen = new Promise((report, reportError) => runInNewContext(outputFiles[0].text, { report, reportError }));
  expect(await seen).toEqual([7, 7, 7, 7]);
});

test("a source's digest depends on its text, not on its folder or line endings", async () => {
  const text = fixture('scenarios/poll-watchers.ts');
  const digest = async (source: string) =>
    sourceOf(await loadScenario(join(folderWith({ 'a.ts': source }), 'a.ts')))?.digest;
  expect(await digest(text.replaceAll('\n', '\r\n'))).toBe(await digest(text));
  expect(await digest(text.replace('0.2', '0.3'))).not.toBe(await digest(text));
});

test('typed parameters become checked inputs', async () => {
  const path = join(ROOT, 'fixtures/tables/applicants.csv');
  expect(await loadParams(credit, { data: path, strength: '2', features: 'a, b' })).toMatchObject({
    data: { digest: (await readTable(path)).digest },
    strength: 2,
    features: ['a', 'b'],
  });
});

test('a result survives being written and read', async () => {
  const path = join(folderWith(), 'r.json');
  const result = run(election, { params: { voters: 50 }, until: 3 });
  await writeResult(path, { ...result, provenance: provenanceOf(election) });
  const read = await readResult(path);
  expect(read).toMatchObject({ ...result, provenance: { address: 'election' } });
  expect(read.last('share')).toBe(result.last('share'));
});
