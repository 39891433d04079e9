import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseTable } from 'performative';

const folder = process.env.PERFORMATIVE_SHARED;
if (!folder) throw new Error('Set PERFORMATIVE_SHARED to the folder that holds data/ and reference/.');

export const realTable = (name) => parseTable(readFileSync(join(folder, 'data', name)), name);

/** Results that other software computed on the real data. */
export const reference = (name) => JSON.parse(readFileSync(join(folder, 'reference', `${name}.json`), 'utf8'));

export function referenceCases(name) {
  const { cases } = reference(name);
  if (cases.length === 0) throw new Error(`${name}.json has no cases.`);
  return cases;
}
