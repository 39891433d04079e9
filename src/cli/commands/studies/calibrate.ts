import { calibrate } from '../../../analysis/calibration/calibrate.ts';
import { mapValues } from '../../../analysis/counterfactuals/fork.ts';
import { onLogAxes } from '../../../charts/blocks.ts';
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

const numberIn = (text: string, option: string) => real(0).parse(text, option);

export default async function calibrateCommand(address: string, options: Options): Promise<number> {
  const observed = await readObserved(options.observed, options.set ?? {});
  // A saved run says how long it was.
  const until = options.until ?? ('until' in observed ? String(observed.until) : undefined);
  const { scenario, calibration: _, ...inputs } = await loadCalibratedRun(address, { ...options, until });
  const [holdOut, effort, replicates] = (['holdOut', 'effort', 'replicates'] as const).map((name) =>
    options[name] === undefined ? undefined : numberIn(options[name], name === 'holdOut' ? '--hold-out' : `--${name}`),
  );
  const save = await prepareToSave({ ...options, inputs: [options.observed] }, { '.json': savedJson });
  printAside(...showOtherInputs(observed, options.observed, scenario, inputs, Object.keys(options.fit)));

  const progress = progressBar('Calibrating');
  const study = {
    ...inputs,
    observed,
    fit: options.fit,
    series: options.series === undefined ? undefined : texts([]).parse(options.series, '--series'),
    noise: mapValues(options.noise ?? {}, (text, name) => numberIn(text, `--noise ${name}`)),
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
