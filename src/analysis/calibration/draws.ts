// How other studies take up a calibration: each of their seeds gets a setting of its own from those that the data allow.

import { InputError } from '../../kernel/errors.ts';
import { LEAST_TO_PREDICT } from '../../math/statistics.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { changedParams } from '../counterfactuals/fork.ts';
import type { Settings } from '../ranges.ts';
import { replicatesParam } from '../study.ts';

/** The part of a calibration that other studies need. */
export interface Calibrated {
  /** The parameters that were set, not fitted. */
  params: Settings;
  /** Settings that the data allow, drawn by likelihood and spread along any ridge. Empty if nothing fits, or a ridge cannot be followed. */
  draws: Record<string, number>[];
}

/** The parameters of each replicate. Those in `params` replace the calibration's. */
export function drawnParams(
  scenario: Scenario,
  calibration: Calibrated,
  params: Settings = {},
  replicates: unknown = LEAST_TO_PREDICT,
): Settings[] {
  const { draws } = calibration;
  if (!Array.isArray(draws)) throw new InputError('`calibration` must be what calibrate returns.');
  if (draws.length === 0) {
    throw new InputError(
      'No setting was found to fit the data, or those that do lie on a ridge that could not be followed, so this calibration predicts nothing. Change the scenario or the ranges, or fix a confounded parameter, and fit again.',
    );
  }
  const length = replicatesParam(LEAST_TO_PREDICT).parse(replicates, 'With a calibration, replicates');
  return Array.from({ length }, (_, index) =>
    changedParams(scenario, { ...calibration.params, ...draws[index % draws.length] }, params),
  );
}
