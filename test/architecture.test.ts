import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { extend, run } from 'performative';
import * as scenarios from 'performative/scenarios';
import * as rxjs from 'rxjs';
import { dateTimestampProvider } from 'rxjs/internal/scheduler/dateTimestampProvider';
import { intervalProvider } from 'rxjs/internal/scheduler/intervalProvider';
import { timeoutProvider } from 'rxjs/internal/scheduler/timeoutProvider';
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
  const needsNode = ({ name, to = '' }) => name.startsWith('node:') || /^src\/(node|parallel|sweep|cli)\//.test(to);
  expect(inBrowser.filter(needsNode)).toEqual([]);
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

const architecture = readFileSync('docs/architecture.md', 'utf8');
const quotedIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, name]) => name);

test('the manual lists the layers in their order, each with its folders', () => {
  const rows = [...architecture.matchAll(/^\| `((?:src\/)?\w+)` +\|.*\|(.*)\|$/gm)].filter(([, folder]) =>
    existsSync(folder),
  );
  const foldersIn = (folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter(
        (entry) =>
          entry.isDirectory() &&
          sources.some(({ path }) => path.startsWith(`src/${posix.basename(folder)}/${entry.name}/`)),
      )
      .map(({ name }) => name);
  expect(rows.map(([, folder]) => posix.basename(folder))).toEqual(LAYERS.filter((name) => name !== 'index.ts'));
  for (const [, folder, within] of rows) expect(quotedIn(within).sort(), folder).toEqual(foldersIn(folder).sort());
});

test('the manual lists every global that a run patches, and a run restores them', () => {
  const { asapScheduler, asyncScheduler, config, queueScheduler, Subscriber } = rxjs;
  const owners = Object.entries({
    '': globalThis,
    'Math.': Math,
    'Date.': Date,
    'Promise.prototype.': Promise.prototype,
    'Subscriber.prototype.': Subscriber.prototype,
    'config.': config,
    ...{
      'intervalProvider.': intervalProvider,
      'timeoutProvider.': timeoutProvider,
      'dateTimestampProvider.': dateTimestampProvider,
    },
  }).concat([asapScheduler, asyncScheduler, queueScheduler].map((scheduler) => ['', scheduler]));
  const read = () =>
    owners.flatMap(([prefix, owner], at) =>
      Object.entries(Object.getOwnPropertyDescriptors(owner)).map(([name, { value }]) => ({
        at,
        name: prefix + name,
        value,
      })),
    );
  const differences = (a, b) =>
    a.filter(
      (one) => !b.some(({ at, name, value }) => at === one.at && name === one.name && Object.is(value, one.value)),
    );
  let during = [];
  const spying = extend(scenarios.meanEstimation, {
    name: 'spying',
    setup: (world) => void world.at(1).subscribe(() => (during = read())),
  });
  run(spying, { until: 0 });
  const before = read();
  run(spying, { until: 1 });

  const patched = new Set(differences(during, before).map(({ name }) => name));
  const listed = quotedIn(architecture.split('## Globals')[1].split('\n## ')[0]);
  expect(patched.size).toBeGreaterThan(10);
  expect([...patched].filter((name) => !listed.includes(name))).toEqual([]);
  expect(differences(read(), before)).toEqual([]);
});
