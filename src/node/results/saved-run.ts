import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Scenario } from '../../scenario/scenario.ts';
import { loadScenario, parseAddress } from '../code/scenarios.ts';
import { loadParams, namesFile } from '../inputs.ts';
import type { Provenance, SavedResult } from './results.ts';

type Saved = Pick<SavedResult, 'params' | 'provenance'>;

/** Finds a file that the result at `path` names. The result may have been moved with its files, or away from them. */
function locate(file: string, { provenance }: Saved, path: string): string {
  const folders = [resolve(dirname(path), provenance?.directory ?? '.'), dirname(path), '.'];
  const candidates = folders.map((folder) => relative('.', resolve(folder, file)));
  return candidates.find(existsSync) ?? candidates[0];
}

/** The saved parameters, with paths that hold from the working directory. */
export const locatedParams = (scenario: Scenario, saved: Saved, path: string) =>
  Object.fromEntries(
    Object.entries(saved.params).map(([name, value]) => [
      name,
      namesFile(scenario.params[name], value) ? locate(value, saved, path) : value,
    ]),
  );

/** The scenario and parameters of the result that was read from `path`, whatever the working directory is now. */
export async function loadSavedRun(saved: SavedResult, path: string) {
  const address = saved.provenance?.address ?? saved.scenario;
  const { file } = parseAddress(address);
  const scenario = await loadScenario(
    file === undefined ? address : locate(file, saved, path) + address.slice(file.length),
  );
  return { scenario, params: await loadParams(scenario, locatedParams(scenario, saved, path)) };
}

/** A sentence for each way in which a run's files and software differ from those of an earlier one. */
export function changesBetween(then: Provenance, now: Provenance): string[] {
  const files = Object.entries(now.digests.params).filter(([name, digest]) => digest !== then.digests.params[name]);
  const programs = (['performative', 'node'] as const).filter((name) => then.versions[name] !== now.versions[name]);
  const software = Object.entries(then.software ?? {}).filter(([name, text]) => text !== now.software?.[name]);
  return [
    ...files.map(([name]) => `The file given as ${name} has changed.`),
    ...(then.digests.source === now.digests.source ? [] : [`The source of ${now.address} has changed.`]),
    ...programs.map((name) => `The version of ${name} was ${then.versions[name]} and is now ${now.versions[name]}.`),
    ...software.map(([name, text]) => `The ${name} ran on ${text}, and now runs on ${now.software?.[name]}.`),
  ];
}

/** The cause of a mismatch when there are no such changes. */
export const OUTSIDE_STATE =
  'The code, data and versions are the same, so the scenario probably depends on something outside setup: ' +
  'a variable or a random number at the top of its file, the date, or a file or package that it reads itself.';
