import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Metafile } from 'esbuild';
import { ownFile } from '../../node/package.ts';
import type { Listing } from '../payload.ts';

const CODE = /\.[cm]?[jt]sx?$/;

/** The code that makes each built-in scenario's world, `scenario.ts` first. `themes` has each one's parent folder. */
export const builtInListings = (themes: Record<string, string>): Listing[] =>
  Object.entries(themes).flatMap(([scenario, theme]) => {
    const folder = ownFile(`../scenarios/${theme}/${scenario}`);
    const others = readdirSync(folder).filter((name) => CODE.test(name) && !/^(scenario|claims|guide)\b/.test(name));
    return ['scenario.ts', ...others].map((name) => ({
      scenario,
      name,
      text: readFileSync(`${folder}/${name}`, 'utf8'),
    }));
  });

export const isUsersFile = (path: string): boolean =>
  !path.includes('node_modules') && !resolve(path).startsWith(ownFile('')) && existsSync(path);

/** The user's file, and then those of theirs that the bundle holds. */
export function liveListings(file: string, metafile: Metafile | undefined): Listing[] {
  const imported = Object.keys(metafile?.inputs ?? {}).filter(
    (path) => CODE.test(path) && isUsersFile(path) && resolve(path) !== resolve(file),
  );
  return [file, ...imported].filter(existsSync).map((name) => ({ name, text: readFileSync(name, 'utf8') }));
}

/** What follows `from`, `import` or `require`, if it is a path: its folders, and then its file. */
const IMPORTED_PATH =
  /(?<=\b(?:from|import|require)\s*\(?\s*['"`])(?:\.{1,2}|file:|[A-Za-z]:|)[\\/](?:[^'"`\n]*[\\/])?/g;

/**
 * For an export, only the file that was named, with no folder in its name or its imports. The files that it imports may
 * hold much that the bundle leaves out.
 */
export const exportedListings = (file: string): Listing[] =>
  liveListings(file, undefined).map(({ text }) => ({ name: basename(file), text: text.replace(IMPORTED_PATH, './') }));
