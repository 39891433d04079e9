import { calibrate } from '../../../analysis/calibration/calibrate.ts';
import { onLogAxes } from '../../../charts/blocks.ts';
import { mapValues } from '../../../kernel/copy.ts';
import { readObserved } from '../../../node/results/calibrations.ts';
import { provenanceOf, savedJson } from '../../../node/results/results.ts';
import { withPool } from '../../../parallel/pool.ts';
import { real, texts } from '../../../scenario/param.ts';
import { toStored } from '../../../scenario/resolve.ts';
import { loadCalibratedRun } from '../../calibrated.ts';
import { STATUS } from '../../failure.ts';
import type { CalibratedOptions } from '../../options.ts';
import { showCalibration, showOtherInputs } from '../../output/calibration.ts';
import { print, printAside, printJson } from '../../output/print.ts';
import { progressBar } from '../../output/progress.ts';
import { showTitle } from '../../output/result.ts';
import { prepareToSave, type SaveOptions } from '../../output/save.ts';
import { optional } from './study.ts';

interface Options extends CalibratedOptions, SaveOptions {
  observed: string;
  fit: Record<string, string>;
  series?: string;
  holdOut?: string;
  noise?: Record<string, string>;
  effort?: string;
  replicates?: string;
  workers?: string;
}

export default async function calibrateCommand(address: string, options: Options): Promise<number> {
  const observed = await readObserved(options.observed, options.set ?? {});
  // A saved run says how long it was.
  const until = options.until ?? ('until' in observed ? String(observed.until) : undefined);
  const { scenario, calibration: _, ...inputs } = await loadCalibratedRun(address, { ...options, until });
  const holdOut = optional(real(0), options.holdOut, '--hold-out');
  const effort = optional(real(0), options.effort, '--effort');
  const replicates = optional(real(0), options.replicates, '--replicates');
  const save = await prepareToSave({ ...options, inputs: [options.observed] }, { '.json': savedJson });
  printAside(...showOtherInputs(observed, options.observed, scenario, inputs, Object.keys(options.fit)));

  const progress = progressBar('Calibrating');
  const study = {
    ...inputs,
    observed,
    fit: options.fit,
    series: options.series === undefined ? undefined : texts([]).parse(options.series, '--series'),
    noise: mapValues(options.noise ?? {}, (text, name) => real(0).parse(text, `--noise ${name}`)),
    holdOut,
    effort,
    replicates,
    onProgress: progress.update,
  };
  const found = await withPool({ workers: options.workers }, (runner) =>
    calibrate(scenario, { ...study, runner }),
  ).finally(progress.stop);

  const data = {
    format: 1,
    ...found,
    params: mapValues(found.params, toStored),
    seed: inputs.seed,
    provenance: provenanceOf(scenario, inputs.params),
  };
  const blocks = onLogAxes(showCalibration(found), options.log);
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks);
  await save({ title: scenario.name, about: scenario.about, blocks, data });
  return found.fits ? STATUS.done : STATUS.failed;
}
