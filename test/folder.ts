import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export const fixture = (path: string) => readFileSync(join(ROOT, 'fixtures', path), 'utf8');

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

/** A folder with just these files, far from any node_modules. It is removed after the test. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'performative test é-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** The source of a scenario whose setup is `body`, on line 4. `top` goes on line 2. */
export const scenarioSource = (body: string, top = '') => `import { param, scenario } from 'performative';
import { map } from 'rxjs'; ${top}
export default scenario({ name: 'mine', until: 3, setup(world) {
${body}
} });
`;
