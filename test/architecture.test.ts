import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import * as scenarios from 'performative/scenarios';
import { expect, test } from 'vitest';

const LAYERS = [
  ...['math', 'kernel', 'data', 'scenario', 'learning', 'behavior', 'metrics', 'index.ts', 'analysis', 'claims'],
  ...['vitest', 'charts', 'scenarios', 'node', 'parallel', 'sweep', 'explorer', 'cli'],
];
const MOST_FILES_IN_A_FOLDER = 14;
const PUBLIC_TO_SCENARIOS = ['performative', 'performative/claims', 'performative/analysis', 'rxjs', 'fast-check'];

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => `${folder}/${String(name).replaceAll('\\', '/')}`)
    .filter((path) => /\.(tsx?|js)$/.test(path))
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

const sources = [...filesUnder('src'), ...filesUnder('scenarios')];
const layerOf = (path) => LAYERS.indexOf(path.startsWith('scenarios/') ? 'scenarios' : path.split('/')[1]);

const imports = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:^(?:import|export|}) [^'\n]*?from |^import |\bimport\()'([^']+)'/gm)].map(([, name]) => ({
    from: path,
    name,
    to: name.startsWith('.') ? posix.join(posix.dirname(path), name) : undefined,
  })),
);

test('every source file is in a layer, and imports were found', () => {
  expect(sources.filter(({ path }) => layerOf(path) < 0).map(({ path }) => path)).toEqual([]);
  expect(imports.length).toBeGreaterThan(sources.length);
});

test('imports point only to earlier layers', () => {
  expect(imports.filter(({ from, to }) => to && layerOf(to) > layerOf(from))).toEqual([]);
});

test('no file imports itself, however indirectly, not even for types', () => {
  const circles = [];
  const cleared = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (path.includes(file) || cleared.has(file)) return;
    for (const { from, to } of imports) if (from === file && to) visit(to, [...path, file]);
    cleared.add(file);
  };
  for (const { path } of sources) visit(path, []);
  expect(circles).toEqual([]);
});

test('a folder holds about a dozen files at most', () => {
  const folders = sources.map(({ path }) => posix.dirname(path));
  const isCrowded = (folder) => folders.filter((other) => other === folder).length > MOST_FILES_IN_A_FOLDER;
  expect([...new Set(folders)].filter(isCrowded)).toEqual([]);
});

test("what runs in a browser does not import Node's modules", () => {
  const inBrowser = imports.filter(
    ({ from }) => layerOf(from) < LAYERS.indexOf('node') || /^src\/explorer\/(?!server)/.test(from),
  );
  expect(inBrowser.filter(({ name }) => name.startsWith('node:'))).toEqual([]);
});

test('a scenario imports only its own folder and the public entry points, so that it can be copied', () => {
  const strays = imports
    .filter(({ from }) => /^scenarios\/.+\/.+\//.test(from))
    .filter(({ name }) => !name.startsWith('./') && !PUBLIC_TO_SCENARIOS.includes(name));
  expect(strays).toEqual([]);
});

test('every exported value is used by another file', () => {
  const everything = [...sources, ...filesUnder('test')].map(({ path, text }) => ({
    path,
    words: new Set(text.match(/\w+/g)),
  }));
  const unused = sources.flatMap(({ path, text }) =>
    [...text.matchAll(/^export (?:async )?(?:const|function\*?|class) (\w+)/gm)]
      .filter(([, name]) => !everything.some((other) => other.path !== path && other.words.has(name)))
      .map(([, name]) => `${path}: ${name}`),
  );
  expect(unused).toEqual([]);
});

test('the gallery links to every built-in scenario, with its question', () => {
  const gallery = readFileSync('docs/gallery.md', 'utf8').replace(/ +/g, ' ');
  const missing = Object.values(scenarios).filter(
    ({ name, about }) => !gallery.includes(`/${name}/README.md) | ${about}`),
  );
  expect(missing.map(({ name }) => name)).toEqual([]);
});
