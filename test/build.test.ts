import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

/** The packages that loading a built file loads. */
function packagesOf(path, seen = new Set()) {
  if (seen.has(path)) return [];
  seen.add(path);
  const names = [...readFileSync(path, 'utf8').matchAll(/^(?:import|(?:import|export) .* from) "(.*)";$/gm)];
  const found = names.flatMap(([, name]) => {
    if (name.startsWith('.')) return packagesOf(join(dirname(path), name), seen);
    return isBuiltin(name) ? [] : /^(@.*?\/)?[^/]*/.exec(name)[0];
  });
  return [...new Set(found)].sort();
}

const LIBRARY = ['immer', 'rxjs', 'seedrandom'];

test.each([
  ['index', LIBRARY],
  ['cli/commands/list', ['commander']],
  ['cli/commands/run', ['cli-progress', 'commander', ...LIBRARY]],
  ['parallel/threads/host-process', ['piscina']],
  ['parallel/threads/run-thread', LIBRARY],
  ['parallel/threads/job-thread', LIBRARY],
  ['node/learners/relay', []],
])('%s loads no chunk that needs other packages than its own', (file, packages) => {
  expect(packagesOf(`dist/src/${file}.js`)).toEqual(packages);
});

test('whatever runs in Node needs only packages that are installed with this one', () => {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const seen = new Set();
  const needed = readdirSync('dist', { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(src|scenarios).*\.js$/.test(path) && !/explorer.page/.test(path))
    .flatMap((path) => packagesOf(join('dist', path), seen));
  expect(needed).toContain('esbuild');
  expect(needed.filter((name) => !(name in dependencies || name in peerDependencies))).toEqual([]);
});

test('the build gives the licences of the packages that it copies', () => {
  const licences = readFileSync('dist/licences.txt', 'utf8');
  for (const name of ['ml-matrix', 'papaparse', 'preact', 'zod'])
    expect(licences).toMatch(new RegExp(`^# ${name}\\n\\n[^#]*Permission is hereby granted`, 'm'));
});
