import { dirname, relative, resolve, sep } from 'node:path';
import { tidyCsv } from '../../charts/web/csv.ts';
import { addressOf, sourceOf } from '../../scenario/locator.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { formatOf, writeOutput } from '../files.ts';
import { inputDigests, inputFiles } from '../inputs.ts';
import { toJson } from '../json.ts';
import { versions } from '../package.ts';

/** What a replay needs besides the result, and what it compares to explain a mismatch. */
export interface Provenance {
  address: string;
  /** Where relative paths start: absolute, or relative to the saved file. Absent if the run read no file. */
  directory?: string;
  digests: ReturnType<typeof inputDigests>;
  versions: { performative: string; node: string };
  /** For each learner in another language, by its parameter: the versions of its interpreter and packages. */
  software?: Record<string, string>;
}

export interface SavedResult extends ResultData {
  provenance?: Provenance;
}

export function provenanceOf(scenario: Scenario, params: Record<string, unknown> = {}): Provenance {
  const software = Object.entries(params).flatMap(([name, value]) => {
    const text = typeof value === 'function' && sourceOf(value)?.software;
    return text ? [[name, text]] : [];
  });
  return {
    address: addressOf(scenario) ?? scenario.name,
    ...(inputFiles(scenario, params).length > 0 && { directory: process.cwd() }),
    digests: inputDigests(scenario, params),
    versions: { ...versions },
    ...(software.length > 0 && { software: Object.fromEntries(software) }),
  };
}

/** With a relative directory, a result still replays after its project has been moved or shared. */
export function savedJson({ provenance, ...result }: { provenance?: Provenance }, path: string): string {
  const folder = dirname(resolve(path));
  const directory = provenance?.directory && (relative(folder, provenance.directory).replaceAll(sep, '/') || '.');
  return `${toJson({ ...result, provenance: provenance && { ...provenance, directory } })}\n`;
}

/** By file extension. */
export const resultFormats: Record<string, (result: SavedResult, path: string) => string> = {
  '.json': savedJson,
  '.csv': tidyCsv,
};

/** In the format that the extension names. To be replayed, a result needs its `provenance`. */
export const writeResult = async (path: string, result: SavedResult): Promise<void> =>
  writeOutput(path, formatOf(path, resultFormats)(result, path));
