import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, ROOT } from '../folder.ts';
import { typeErrors } from '../system/install.ts';

test.each([
  [4, 'T = any'],
  [5, 'R extends void | Promise<void> = void | Promise<void>, T = unknown'],
])('the type of toPassCheck merges with the Matchers of vitest %i', (_, parameters) => {
  const folder = folderWith({
    'node_modules/vitest/index.d.ts': `export interface Matchers<${parameters}> {}`,
    'claims/index.d.ts': 'export interface CheckOptions {}',
    'vitest/index.d.ts': readFileSync(join(ROOT, 'dist/src/vitest/index.d.ts')),
    'use.ts': `import './vitest/index.js'; import type { Matchers } from 'vitest';
      export const use = (matchers: Matchers): Promise<void> => matchers.toPassCheck({});`,
  });
  expect(typeErrors(folder, 'use.ts')).toBe('');
});
