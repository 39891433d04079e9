import { deploymentsIn } from '../analysis/calibration/deployments.ts';
import { changedParams } from '../analysis/counterfactuals/fork.ts';
import { loadParams } from '../node/inputs.ts';
import { readCalibration, readNamedTable } from '../node/results/calibrations.ts';
import { provenanceOf } from '../node/results/results.ts';
import { changesBetween } from '../node/results/saved-run.ts';
import { parseInterventions } from '../scenario/interventions.ts';
import { loadRun } from './load.ts';
import type { CalibratedOptions } from './options.ts';
import { printAside } from './output/print.ts';

/** The tables that these options name take settings, as a scenario's own do. */
const isTableSetting = ({ observed, deployments }: CalibratedOptions, name: string) =>
  Object.entries({ observed, deployments }).some(([table, path]) => path && name.startsWith(`${table}.`));

/** `loadRun`, and what `--calibration`, `--deployments` and `--intervene` stand for. */
export async function loadCalibratedRun(address: string, options: CalibratedOptions) {
  const { set: all = {}, calibration: path } = options;
  const set = Object.fromEntries(Object.entries(all).filter(([name]) => !isTableSetting(options, name)));
  // With a calibration, `set` is loaded later: a setting may belong to a table or a learner that was saved.
  const inputs = await loadRun(address, { ...options, set: path ? {} : set });
  const { scenario, until } = inputs;
  const log = options.deployments && (await readNamedTable('deployments', options.deployments, all));
  const planned = [
    ...(log ? deploymentsIn(log, scenario, until) : []),
    ...(options.intervene ?? []).flatMap(parseInterventions),
  ];
  const interventions = planned.length > 0 ? planned : undefined;
  if (!path) return { ...inputs, interventions, calibration: undefined };

  const saved = await readCalibration(path, scenario);
  const fixed = await loadParams(scenario, saved.params);
  const params = await loadParams(scenario, changedParams(scenario, fixed, set));
  const pinned = Object.keys(saved.draws[0] ?? {}).filter((name) => Object.hasOwn(set, name));
  printAside(
    ...changesBetween(saved.provenance, provenanceOf(scenario, fixed)).map(
      (change) => `Since ${path} was fitted: ${change}`,
    ),
    ...pinned.map((name) => `--set replaces the fitted ${name}, so these runs need not match the data.`),
  );
  return { ...inputs, params, interventions, calibration: { params: fixed, draws: saved.draws } };
}
