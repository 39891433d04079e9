import { standardError } from '../../math/statistics.ts';
import { bareCommand } from '../../scenario/command.ts';
import { addressOf } from '../../scenario/locator.ts';
import { toStored } from '../../scenario/resolve.ts';
import { keyOf } from '../cases/cases.ts';
import type { Trial } from '../cases/trial.ts';
import { rounded } from '../expectation.ts';
import type { Judgement } from './judge.ts';
import type { Example, MeasuredExample } from './report.ts';

/** What a check of one case needs to meet the same seeds again. */
interface Search {
  seed: number;
  cases: number;
  /** Only if the options of the check gave it. */
  rarest?: number;
}

/** No one run shows an experiment, so it is replayed by checking just that case. */
function checkCommand({ claim, drawn }: Trial, { seed, cases, rarest }: Search): string {
  const address = addressOf(claim);
  if (address === undefined)
    return `await check(claim, { only: ${keyOf(drawn)}, seed: ${seed}, cases: ${cases}${rarest ? `, rarest: ${rarest}` : ''} })`;
  const options = ['--claim', claim.name, '--only', keyOf(drawn), '--seed', `${seed}`, '--cases', `${cases}`];
  if (rarest) options.push('--rarest', `${rarest}`);
  return bareCommand('check', address, ...options);
}

export function exampleOf(trial: Trial, runSeed: number, search: Search): Example {
  const inputs = Object.entries(trial.options.params ?? {}).map(([name, value]) => [name, toStored(value)]);
  const params = { ...trial.drawn, ...Object.fromEntries(inputs) };
  return trial.claim.experiment
    ? { params, seed: search.seed, replay: checkCommand(trial, search) }
    : { params, seed: runSeed, replay: trial.runCommand(runSeed) };
}

export function measuredExampleOf(judgement: Judgement, search: Search): MeasuredExample {
  const { trial, seed, expected, component } = judgement;
  const { value, low, high } = judgement.measured;
  return {
    ...exampleOf(trial, seed, search),
    expected,
    measured: { value, low, high },
    ...(trial.replicates[0].values.length > 1 && { component }),
    replicates: trial.replicates.length,
  };
}

export function whyUndecided({ verdict, measured, expected, jump, obstacle, trial, component }: Judgement): string {
  if (obstacle) return obstacle;
  if (verdict === 'refuted') return 'A case looked false, but fresh seeds did not confirm it. Allow more `replicates`.';
  if (jump !== undefined) {
    return `Some runs land ${rounded(jump)} from the rest, and there are too few to weigh them. Allow more \`replicates\`, or claim how often that happens.`;
  }
  const noise = 3 * standardError(trial.valuesOf(component));
  const isClear = measured.value - noise > expected.low && measured.value + noise < expected.high;
  if (trial.range && isClear)
    return 'The stated `range` is wide beside the tolerance. Narrow it, or allow more `replicates`.';
  return 'The noise swamps the tolerance, or the truth lies at its edge. Use more agents, or allow more `replicates`.';
}
