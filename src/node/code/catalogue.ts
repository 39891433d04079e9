import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { setLocator } from '../../scenario/locator.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { ownFile } from '../package.ts';

export interface CatalogueEntry {
  readonly name: string;
  readonly about: string;
  /** Relative to the catalogue. */
  readonly file: string;
}

export const CATALOGUE = pathToFileURL(ownFile('scenarios/catalogue.json'));

/** The built-in scenarios, by name. The build writes this list, so that a command loads only the one that it needs. */
export const catalogue = (): readonly CatalogueEntry[] => JSON.parse(readFileSync(CATALOGUE, 'utf8'));

/** Each one's story, by its name. The package holds the sources beside the build. */
export const readmes = (): Record<string, string> =>
  Object.fromEntries(
    catalogue().map(({ name, file }) => {
      const readme = new URL('README.md', new URL(`../../scenarios/${file}`, CATALOGUE));
      return [name, readFileSync(readme, 'utf8')];
    }),
  );

export async function loadBuiltIn(name: string): Promise<Scenario | undefined> {
  const entry = catalogue().find((candidate) => candidate.name === name);
  if (!entry) return undefined;
  const scenario: Scenario = (await import(new URL(entry.file, CATALOGUE).href)).default;
  setLocator(scenario, { kind: 'built-in', address: name });
  return scenario;
}
