import { extname } from 'node:path';
import type { Observed } from '../../analysis/calibration/observations.ts';
import type { Table } from '../../data/table.ts';
import { InputError } from '../../kernel/errors.ts';
import { table } from '../../scenario/param.ts';
import { argumentOf, resolveParams } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { readTable } from '../inputs.ts';
import { readResult, readSaved } from './read-result.ts';
import { locatedParams } from './saved-run.ts';

/** A table that is no parameter, read with such `settings` as a parameter's would take: `NAME.sheet` and the like. */
export async function readNamedTable(name: string, path: string, settings: Record<string, string>): Promise<Table> {
  const own = Object.entries(settings).filter(([key]) => key.startsWith(`${name}.`));
  const inputs = { [name]: await readTable(path), ...Object.fromEntries(own) };
  return argumentOf(resolveParams({ [name]: table() }, inputs), name) as Table;
}

export const readObserved = (path: string, settings: Record<string, string>): Promise<Observed> =>
  extname(path).toLowerCase() === '.json' ? readResult(path) : readNamedTable('observed', path, settings);

/** What `calibrate --out` saved. The paths among its `params` hold from the working directory. */
export async function readCalibration(path: string, scenario: Scenario) {
  const { savedCalibrationSchema } = await import('../schemas.ts');
  const remedy = 'Save one with `performative calibrate … --out FILE.json`.';
  const saved = await readSaved(path, savedCalibrationSchema, `${path} is not a saved calibration`, remedy);
  if (saved.scenario !== scenario.name) {
    throw new InputError(
      `${path} calibrates "${saved.scenario}", not "${scenario.name}". Name that scenario, or fit this one.`,
    );
  }
  return { ...saved, params: locatedParams(scenario, saved, path) };
}
