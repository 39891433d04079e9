import { InputError } from '../../kernel/errors.ts';
import { loadBuiltIn } from '../../node/code/catalogue.ts';
import { sourceDigest } from '../../node/code/digests.ts';
import { loadScenario } from '../../node/code/scenarios.ts';
import { readManifest } from '../../sweep/manifest.ts';
import { merge } from '../../sweep/merge.ts';
import { reportSweep } from '../output/sweep.ts';

interface Options {
  out: string;
  scenario?: string;
  json?: boolean;
}

export default async function mergeCommand(shards: string[], options: Options): Promise<number> {
  const scenario = await scenarioOf(shards[0], options.scenario);
  await merge(shards, options.out);
  return reportSweep(options.out, { ...options, scenario });
}

/** A folder names no file, so a user's scenario is known only if it is given. */
async function scenarioOf(shard: string, address?: string) {
  const { scenario: name, source } = (await readManifest(shard)).identity;
  if (address === undefined) return source === 'built-in' ? loadBuiltIn(name) : undefined;
  const scenario = await loadScenario(address);
  if (scenario.name === name && sourceDigest(scenario) === source) return scenario;
  throw new InputError(
    `${shard} is not a sweep of ${address} as it is now. Name its scenario, or leave --scenario out.`,
  );
}
