import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../kernel/errors.ts';
import { attempt, readInput, writeOutput } from '../../node/files.ts';
import { SIGNATURE } from './page.ts';

/** Writes the site's one file, and returns its path. The only file that it will replace is an earlier export. */
export async function exportSite(folder: string, page: string): Promise<string> {
  const path = join(folder, 'index.html');
  if (existsSync(path) && !(await readInput(path)).includes(SIGNATURE)) {
    throw new InputError(`${path} is not an exported explorer, and would be lost. Choose another folder.`);
  }
  await attempt(`create the folder ${folder}`, () => mkdir(folder, { recursive: true }));
  await writeOutput(path, page);
  return path;
}
