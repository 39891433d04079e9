// In a bundle, whatever tells a file where it lies would speak of the bundle. So each file that asks imports a small
// module with its own answers, and the bundler redirects the questions there.
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';

export const LOCATION = '__performativeLocation';

/** For esbuild's `define`, which leaves alone any of these names that a file declares itself. */
export const LOCATION_NAMES = {
  'import.meta': `${LOCATION}.meta`,
  __filename: `${LOCATION}.filename`,
  __dirname: `${LOCATION}.dirname`,
  'require.resolve': `${LOCATION}.requireResolve`,
};

const ASKS_FOR_LOCATION = /\bimport\s*\.\s*meta\b|\b__(file|dir)name\b|\brequire\s*\??\.\s*resolve\b/;

/** Node's own `import.meta.resolve` cannot be given another file to start from. */
const locationModule = (path: string) => `
const [url, filename, dirname] = ${JSON.stringify([pathToFileURL(path).href, path, dirname(path)])};
const { createRequire } = process.getBuiltinModule('node:module');
const resolve = (name) => createRequire(${JSON.stringify(import.meta.url)})('import-meta-resolve').resolve(name, url);
const meta = { url, filename, dirname, resolve, main: false };
export default { meta, filename, dirname, requireResolve: createRequire(url).resolve };`;

/** The text of a file, with the import that `LOCATION_NAMES` needs. */
export function withLocation(path: string, text: string): string {
  if (!/\.[cm]?[jt]sx?$/.test(path) || !ASKS_FOR_LOCATION.test(text)) return text;
  // Imports are hoisted, so this one can go last and leave every line where it was.
  return `${text}\nimport ${LOCATION} from "data:text/javascript,${encodeURIComponent(locationModule(path))}";`;
}
