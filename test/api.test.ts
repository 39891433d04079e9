import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './folder.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

test.each(['', '/claims', '/analysis', '/node', '/sweep'])(
  'the reference lists just what performative%s exports',
  async (entry) => {
    const section = read('docs/api.md')
      .split(/^## /m)
      .find((text) => text.startsWith(`\`performative${entry}\``));
    const values = Object.keys(await import(join(ROOT, `src${entry}/index.ts`)));
    const firstColumn = captured(section, /^\|([^|]*)/gm).join(' ');
    expect(captured(firstColumn, /(?:^| )`(\w+)/g).sort()).toEqual(values.toSorted());

    const names = captured(read(`src${entry}/index.ts`), /^export (?:type )?\{([^}]*)\}/gm).join(' ');
    const types = captured(names, /(\w+)/g).filter((name) => name !== 'type' && !values.includes(name));
    const listed = captured(section, /^Types: ([^.]*)/gm).join(' ');
    expect(captured(listed, /(\w+)/g).sort()).toEqual(types.sort());
  },
);
