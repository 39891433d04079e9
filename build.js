// Compiles the sources into dist/. Start-up is mostly the loading of modules, at about a millisecond each, so those
// that load together are joined in chunks. Each source file still has a module at its own path, with the same exports.
import { execSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, relative, resolve } from 'node:path';
import * as esbuild from 'esbuild';
import * as rolldown from 'rolldown';

/** Each holds these files of src/ and all that they import, unless an earlier one does. */
const CHUNKS = {
  package: ['node/package', 'parallel/threads/host-protocol'],
  basics: ['node/json', 'node/code/catalogue', 'node/code/user-code', 'scenario/command'],
  program: ['cli/program', 'cli/failure'],
  threads: ['cli/head-start'],
  library: ['index'],
  loader: ['node/code/scenarios', 'node/inputs', 'parallel/references'],
  analysis: ['analysis/index', 'analysis/jobs'],
  commands: ['cli/commands/run'],
  schemas: ['node/schemas'],
  sweep: ['sweep/sweep', 'cli/commands/sweep'],
};
const NEEDS_NODE = /^src.(node|parallel|sweep|cli)\b/;

/** Packages that most commands need, and that are slow to load by themselves. The rest are left to Node. */
const INLINED = /^(@exodus|@noble|@stdlib|fastest-levenshtein|ml-matrix|papaparse|zod)\b/;

const chunkOfFile = new Map();

function chunkOf(path, graph) {
  const assign = (file, name) => {
    if (chunkOfFile.has(file)) return;
    // The explorer's workers run the other chunks in a browser.
    chunkOfFile.set(file, NEEDS_NODE.test(relative('.', file)) ? `${name}-node` : name);
    for (const imported of graph.getModuleInfo(file).importedIds) assign(imported, name);
  };
  for (const [name, roots] of Object.entries(CHUNKS)) for (const root of roots) assign(resolve(`src/${root}.ts`), name);
  return chunkOfFile.get(path);
}

/** A group also takes what its files import, unless an earlier one has it, so their order matters. */
const groups = Object.keys(CHUNKS)
  .flatMap((name) => [name, `${name}-node`])
  .map((name) => ({ debugName: name, name: (path, graph) => (chunkOf(path, graph) === name ? name : null) }));

/** Returns the files that it holds. */
async function buildModules() {
  const { dependencies, peerDependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const packages = Object.keys({ ...dependencies, ...peerDependencies, ...devDependencies });
  const external = packages.filter((name) => !INLINED.test(name));
  const sources = ['src', 'scenarios']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /(?<!\.d)\.tsx?$/.test(path));
  const { output } = await rolldown.build({
    input: Object.fromEntries(sources.map((path) => [path.replace(/\.tsx?$/, ''), resolve(path)])),
    external: (name) => isBuiltin(name) || external.some((other) => `${name}/`.startsWith(`${other}/`)),
    platform: 'neutral',
    resolve: { mainFields: ['browser', 'module', 'main'] },
    preserveEntrySignatures: 'strict',
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name].js',
      codeSplitting: { groups },
      keepNames: true,
      minify: false,
      minifyInternalExports: false,
      comments: { jsdoc: false },
    },
  });
  return output.flatMap((chunk) => chunk.moduleIds);
}

/** Returns the files that it holds. */
async function buildPage() {
  const { metafile } = await esbuild.build({
    entryPoints: { script: 'src/explorer/page/main.tsx', style: 'src/explorer/styles/index.css' },
    outdir: 'dist/page',
    bundle: true,
    minify: true,
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0),
  );
}

/** The licence of each package of which the build holds a copy. */
function licencesOf(files) {
  const folders = files.flatMap(
    (file) => /^.*node_modules[\\/](@.+?[\\/])?[^\\/]+/.exec(relative('.', file))?.[0] ?? [],
  );
  const namesByText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const notices = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    // Some packages give it only in their README.
    if (notices.length === 0) notices.push('README.md');
    const text = notices.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');
    namesByText.set(text, [...(namesByText.get(text) ?? []), folder.replace(/.*node_modules./, '')]);
  }
  return [...namesByText].map(([text, names]) => `# ${names.join(', ')}\n\n${text}`).join('\n\n');
}

rmSync('dist', { recursive: true, force: true });
execSync('tsc', { stdio: 'inherit' });
const files = await Promise.all([buildModules(), buildPage()]);
writeFileSync('dist/licences.txt', licencesOf(files.flat()));
cpSync('src/node/learners/python', 'dist/src/node/learners/python', { recursive: true });
chmodSync('dist/src/cli/main.js', 0o755);
await import('./dist/src/node/code/write-catalogue.js');
