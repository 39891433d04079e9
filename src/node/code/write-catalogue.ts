// The last step of the build.
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { CATALOGUE, type CatalogueEntry } from './catalogue.ts';

const paths = readdirSync(new URL('.', CATALOGUE), { recursive: true, encoding: 'utf8' });
const entries: CatalogueEntry[] = [];
for (const path of paths.filter((candidate) => basename(candidate) === 'scenario.js')) {
  const file = path.replaceAll(sep, '/');
  const { name, about } = (await import(new URL(file, CATALOGUE).href)).default;
  entries.push({ name, about, file });
}
writeFileSync(CATALOGUE, JSON.stringify(entries.sort((a, b) => a.name.localeCompare(b.name, 'en'))));
