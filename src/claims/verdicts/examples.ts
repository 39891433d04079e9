import { shellWord } from '../../scenario/command.ts';
import { addressOf } from '../../scenario/locator.ts';
import { toStored } from '../../scenario/resolve.ts';
import { keyOf } from '../cases/cases.ts';
import type { Trial } from '../cases/trial.ts';
import { EQUAL_VALUES_NEEDED } from './confidence-bounds.ts';
import type { Judgement } from './judge.ts';
import type { Example, MeasuredExample } from './report.ts';

/** What a check of one case needs to meet the same seeds again. */
interface Search {
  seed: number;
  cases: number;
}

/** No one run shows an experiment, so it is replayed by checking just that case. */
function checkCommand({ claim, drawn }: Trial, { seed, cases }: Search): string {
  const address = addressOf(claim);
  if (address === undefined) return `await check(claim, { only: ${keyOf(drawn)}, seed: ${seed}, cases: ${cases} })`;
  const options = ['--claim', claim.name, '--only', keyOf(drawn), '--seed', `${seed}`, '--cases', `${cases}`];
  return ['performative', 'check', address, ...options].map(shellWord).join(' ');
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

export function whyUndecided({ verdict, measured }: Judgement): string {
  if (verdict === 'refuted') return 'A case looked false, but fresh seeds did not confirm it. Allow more `replicates`.';
  if (measured.doubt === 'heavy tail') {
    return 'The measure looks heavy-tailed, so its sample mean cannot be trusted. State its `range`, or measure its logarithm.';
  }
  if (measured.doubt === 'no variation') {
    return `The measure never varied, and fewer than ${EQUAL_VALUES_NEEDED} seeds may hide a rare event. State its \`range\`, or declare it \`exact\`.`;
  }
  return 'The noise swamps the tolerance, or the truth lies at its edge. Use more agents, or allow more `replicates`.';
}
