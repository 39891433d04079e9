import { loadScenario } from '../node/code/scenarios.ts';
import { loadParams } from '../node/inputs.ts';
import { seedParam, untilParam } from '../scenario/resolve.ts';
import type { SharedOptions } from './options.ts';

/** The scenario and the checked inputs that SCENARIO, `--set`, `--seed` and `--until` stand for. */
export async function loadRun(address: string, options: SharedOptions) {
  const seed = seedParam.parse(options.seed ?? seedParam.default, '--seed');
  const scenario = await loadScenario(address);
  const until = untilParam.parse(options.until ?? scenario.until, '--until');
  return { scenario, params: await loadParams(scenario, options.set ?? {}), seed, until };
}
