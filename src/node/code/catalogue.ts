import { readFileSync } from 'node:fs';
import { setAddress } from '../../scenario/address.ts';
import type { Scenario } from '../../scenario/scenario.ts';

export interface CatalogueEntry {
  readonly name: string;
  readonly about: string;
  /** Relative to the catalogue. */
  readonly file: string;
}

export const CATALOGUE = new URL('../../../scenarios/catalogue.json', import.meta.url);

/** The built-in scenarios, by name. The build writes this list, so that a command loads only the one that it needs. */
export const catalogue = (): readonly CatalogueEntry[] => JSON.parse(readFileSync(CATALOGUE, 'utf8'));

export async function loadBuiltIn(name: string): Promise<Scenario | undefined> {
  const entry = catalogue().find((candidate) => candidate.name === name);
  if (!entry) return undefined;
  const scenario: Scenario = (await import(new URL(entry.file, CATALOGUE).href)).default;
  setAddress(scenario, name);
  return scenario;
}

/** A user's scenario may have the name of a built-in one. */
export const isBuiltIn = async (scenario: Scenario): Promise<boolean> =>
  scenario === (await loadBuiltIn(scenario.name));
