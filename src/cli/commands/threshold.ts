import { type Block, figures, onLogAxes, table } from '../../charts/blocks.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { thresholdChart } from '../../charts/threshold.ts';
import { type Claim, setsParameter } from '../../claims/claim.ts';
import { contracts, isConvex, threshold as search, type Threshold, type ThresholdOptions } from '../../claims/index.ts';
import { rarityText } from '../../claims/verdicts/explain.ts';
import { InputError } from '../../kernel/errors.ts';
import { claimsNamed, loadClaims } from '../../node/code/claims.ts';
import { loadScenario } from '../../node/code/scenarios.ts';
import { loadParams } from '../../node/inputs.ts';
import { withPool } from '../../parallel/pool.ts';
import { choice, count, real } from '../../scenario/param.ts';
import { seedParam, untilParam } from '../../scenario/resolve.ts';
import { STATUS } from '../failure.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';

interface Options extends SharedOptions, SaveOptions {
  vary: string;
  property?: string;
  claim?: string;
  resolution?: string;
  replicates?: string;
  workers?: string;
}

export default async function threshold(address: string, options: Options): Promise<number> {
  const { until, resolution, replicates } = options;
  const range = parseRange(options.vary);
  const claim = await claimFor(address, options);
  const bar = progressBar('searching');
  const timed = until === undefined ? claim : { ...claim, until: untilParam.parse(until, '--until') };
  const settings: ThresholdOptions = {
    ...range,
    params: await valuesFor(claim, options.set ?? {}),
    seed: seedParam.parse(options.seed ?? seedParam.default, '--seed'),
    resolution: resolution === undefined ? undefined : real(0).parse(resolution, '--resolution'),
    replicates: replicates === undefined ? undefined : count(1).parse(replicates, '--replicates'),
    onProgress: ({ done, most }) => bar.update(done, most),
  };
  const save = await prepareToSave(options);
  const found = await withPool({ workers: options.workers }, (runner) =>
    search(timed, { ...settings, runner }),
  ).finally(bar.stop);
  const data = { scenario: claim.scenario.name, claim: claim.name, ...found };
  const blocks = onLogAxes([figures([thresholdChart(claim.name, found)]), '', ...showThreshold(found)], options.log);
  if (options.json) printJson(data);
  else print([styled('dim', `${claim.scenario.name}: `), styled('bold', claim.name)], ...blocks);
  await save({ title: claim.scenario.name, about: claim.name, blocks, data });
  return found.flip ? STATUS.done : STATUS.inconclusive;
}

function parseRange(text: string) {
  const [, vary, from, to] = /^\s*([^=\s]+)\s*=([^:]+):([^:]+)$/.exec(text) ?? [];
  if (!vary) throw new InputError(`--vary takes name=low:high, as in sensitivity=0:2, but got "${text}".`);
  return { vary, from: real(0).parse(from, 'The low end of --vary'), to: real(0).parse(to, 'The high end of --vary') };
}

async function claimFor(address: string, options: Options): Promise<Claim> {
  if (options.claim !== undefined) {
    const [first, ...others] = claimsNamed(await loadClaims(address), options.claim);
    if (others.length === 0) return first;
    throw new InputError(
      `Several claims match "${options.claim}": ${[first, ...others].map(({ name }) => name).join('; ')}.`,
    );
  }
  const property = choice('contracts', ['contracts', 'convex']).parse(options.property ?? 'contracts', 'property');
  const scenario = await loadScenario(address);
  return property === 'contracts'
    ? contracts({ name: "the model's steps shrink", scenario })
    : isConvex({ name: 'the performative risk is convex', scenario });
}

/** `--set` also gives numbers that the claim would draw, but which are no parameters. */
async function valuesFor({ scenario, given = {} }: Claim, settings: Record<string, string>) {
  const isDrawnOnly = ([name]: [string, string]) => name in given && !setsParameter(scenario, name);
  const entries = Object.entries(settings);
  const drawn = entries.filter(isDrawnOnly).map(([name, text]) => [name, real(0).parse(text, name)]);
  const params = await loadParams(scenario, Object.fromEntries(entries.filter((entry) => !isDrawnOnly(entry))));
  return { ...params, ...Object.fromEntries(drawn) };
}

function showThreshold({ parameter, flip, holds, reason = '', basis, rarest, steps }: Threshold): Block[] {
  const shown = (value: number) => formatNumber(value, 5);
  const rows = steps.map(({ at, verdict, measured, replicates }) => [
    shown(at),
    verdict,
    shown(measured.value),
    `${replicates}`,
  ]);
  const conclusion = flip
    ? `It holds ${holds} ${parameter} = ${shown(flip.value)} (${shown(flip.low)} to ${shown(flip.high)}, ${basis}${rarest === null ? '' : `; ${rarityText(rarest)}`}).`
    : reason;
  return [table(rows, [parameter, 'verdict', 'measured', 'seeds']), '', conclusion];
}
