import { InputError } from '../../kernel/errors.ts';
import { inputFiles, tablesRead } from '../../node/inputs.ts';
import { checkResultPath, provenanceOf, writeResult } from '../../node/results.ts';
import type { Intervention } from '../../scenario/interventions.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { print, printAside, printJson } from '../output.ts';
import { showResult, showSuggestions, showTitle } from '../show.ts';
import { simulate } from '../simulate.ts';

interface Options extends SharedOptions {
  out?: string;
  intervene?: string[];
  follow?: string[];
}

export default async function run(address: string, options: Options): Promise<void> {
  const { out, json } = options;
  const follow = options.follow?.map(parseFollow);
  const interventions = options.intervene && (await parseInterventions(options.intervene));
  const { scenario, ...inputs } = await loadRun(address, options);
  if (out !== undefined) await checkResultPath(out, [...inputFiles(scenario, inputs.params), ...tablesRead]);

  const result = await simulate(scenario, { ...inputs, interventions, follow });
  const saved = { ...result, provenance: provenanceOf(scenario, inputs.params) };
  // Printed first, so that a full disk does not lose the result.
  if (json) await printJson(saved);
  else print(showTitle(scenario), ...showResult(result), ...showSuggestions(scenario));
  if (out === undefined) return;
  await writeResult(out, saved);
  printAside(`Saved ${out}`);
}

function parseFollow(text: string): { population: string; id: number } {
  const [, population, id] = /^(.+):(\d+)$/.exec(text) ?? [];
  if (population) return { population, id: Number(id) };
  throw new InputError(`--follow takes a population and an id, as in voters:17, but got "${text}".`);
}

async function parseInterventions(texts: string[]): Promise<Intervention[]> {
  const { interventionSchema, parseJson } = await import('../../node/schemas.ts');
  const remedy = `Write it as in --intervene '{"at":10,"set":{"pull":0}}'.`;
  return texts.map((text) => parseJson(text, interventionSchema, `${text} is not an intervention`, remedy));
}
