import { drawnParams } from '../../analysis/calibration/draws.ts';
import { replicatesParam } from '../../analysis/study.ts';
import { onLogAxes } from '../../charts/blocks.ts';
import { InputError } from '../../kernel/errors.ts';
import { provenanceOf, resultFormats } from '../../node/results/results.ts';
import { loadCalibratedRun } from '../calibrated.ts';
import type { CalibratedOptions } from '../options.ts';
import { showColumns } from '../output/columns.ts';
import { print, printAside, printJson } from '../output/print.ts';
import { showResult, showSuggestions, showTitle } from '../output/result.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';
import { simulate } from '../simulate.ts';

interface Options extends CalibratedOptions, SaveOptions {
  follow?: string[];
  replicates?: string;
  workers?: string;
}

export default async function run(address: string, options: Options): Promise<void> {
  const follow = options.follow?.map(parseFollow);
  const { scenario, calibration, ...inputs } = await loadCalibratedRun(address, options);
  const drawn = calibration && drawnParams(scenario, calibration, inputs.params, options.replicates);
  const count = drawn?.length ?? replicatesParam(1).parse(options.replicates ?? 1, '--replicates');
  if (count > 1 && follow) {
    throw new InputError(`--follow tells of one run. Leave out ${drawn ? '--calibration' : '--replicates'}.`);
  }
  // Of several runs, a .csv file holds the plotted numbers.
  const save = await prepareToSave(
    { ...options, inputs: [options.calibration ?? []].flat() },
    count > 1 ? { '.json': resultFormats['.json'] } : resultFormats,
  );

  const {
    result,
    blocks: shown,
    ...means
  } = await (count > 1
    ? (await import('../replicates.ts')).runReplicates(scenario, inputs, count, options.workers, drawn)
    : simulate(scenario, { ...inputs, follow }).then(({ result: one, guide }) => ({
        result: one,
        blocks: showResult(one, guide),
      })));
  const data = { ...result, ...means, provenance: provenanceOf(scenario, inputs.params) };
  const columns = showColumns(result);
  const blocks = onLogAxes([...columns, ...shown], options.log);
  if (options.json) printAside(...columns);
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks, ...showSuggestions(scenario));
  await save({ title: scenario.name, about: scenario.about, blocks, data });
}

function parseFollow(text: string): { population: string; id: number } {
  const [, population, id] = /^(.+):(\d+)$/.exec(text) ?? [];
  if (population) return { population, id: Number(id) };
  throw new InputError(`--follow takes a population and an id, as in voters:17, but got "${text}".`);
}
