import { copy } from '../../kernel/copy.ts';
import { InputError, messageOf } from '../../kernel/errors.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import { replayCommand } from '../../scenario/command.ts';
import type { ResultData } from '../../scenario/result.ts';
import { toResult } from '../../scenario/result.ts';
import { type Runner, runJob } from '../../scenario/runner.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { type Bench, type Claim, inCase } from '../claim.ts';
import { type Expectation, expectationsFor } from '../expectation.ts';
import { caseOf, identityOf, keyOf, type Named } from './cases.ts';

/** Runs go out in batches of a fixed size, so that a pool is kept busy and yet changes no verdict. */
const BATCH = 32;
const SEEDS = 2 ** 40;

export interface Workplace {
  runner: Runner;
  signal?: AbortSignal;
  /** Lets the trials of one case share whatever a form has found out about it. */
  valuesByCase?: Map<string, Named>;
  /** For broken worlds, where a claim must notice by itself that nothing was learnt. */
  allowsUnfed?: boolean;
  /** Told of each finished batch. */
  onMeasured?(replicates: number): void;
  onRival?: Bench['onRival'];
}

export interface Replicate {
  seed: number;
  values: number[];
  digests: string[];
}

/** A run or a measure failed, or gave nothing to judge. No verdict can rest on that case. */
export class Breakdown extends Error {
  constructor(
    message: string,
    readonly trial: Trial,
    readonly seed: number,
    readonly isCrash: boolean,
    cause?: unknown,
  ) {
    super(message, { cause });
  }
}

class NothingLearnt extends Error {}

/** A model that stays put for want of samples would satisfy many a claim about learning, so reading it is an error. */
function withoutUnlearnt(result: ResultData): ResultData {
  if (!result.unfed) return result;
  const guarded = { ...result, series: { ...result.series }, summary: { ...result.summary } };
  for (const platform of result.unfed) {
    const prefix = `${platform}.model` in result.series ? `${platform}.` : '';
    const get = () => {
      throw new NothingLearnt(
        `Nobody sent "${platform}" a sample, so it learnt nothing. Have agents send to its \`data\`.`,
      );
    };
    for (const name of [`${prefix}model`, `${prefix}estimate`].filter((one) => one in result.series)) {
      for (const record of [guarded.series, guarded.summary]) Object.defineProperty(record, name, { get });
    }
  }
  return guarded;
}

/** One case of a claim, measured on a growing number of seeds. Trials of different `purposes` share no seeds. */
export class Trial {
  readonly replicates: Replicate[] = [];
  readonly options: RunOptions;
  readonly range: readonly [number, number] | undefined;
  private readonly pristine: Named;
  private readonly shown: Named;
  private readonly nextSeed: () => number;

  constructor(
    readonly claim: Claim,
    readonly drawn: Named,
    seed: number,
    purpose: string,
    private readonly workplace: Workplace,
  ) {
    const { options, values } = caseOf(claim, drawn);
    this.options = options;
    this.pristine = values;
    this.shown = workplace.valuesByCase?.get(identityOf(drawn)) ?? {};
    workplace.valuesByCase?.set(identityOf(drawn), this.shown);
    this.range = inCase(claim.range, this.values);
    if (this.range && !(this.range[0] < this.range[1] && this.range.every(Number.isFinite))) {
      throw new InputError(`\`range\` must be two finite numbers, the lower first, but is [${this.range}].`);
    }
    const random = namedRandom(seed, purpose, keyOf(drawn));
    this.nextSeed = () => Math.floor(random.uniform(0, SEEDS));
  }

  /** Always the same object, by which forms know a case, but filled afresh, whatever a claim's function did to it. */
  private get values(): Named {
    return Object.assign(this.shown, copy(this.pristine));
  }

  /** One for each component of the measure. */
  expectations(): Expectation[] {
    return expectationsFor(inCase(this.claim.expect, this.values), this.replicates[0].values.length);
  }

  /** One component of the measure, over the seeds so far. */
  valuesOf(component: number): number[] {
    return this.replicates.map(({ values }) => values[component]);
  }

  async growTo(count: number): Promise<void> {
    const { signal, onMeasured } = this.workplace;
    while (this.replicates.length < count) {
      // Runs in this thread never yield, and whoever would abort needs a turn.
      if (signal) await new Promise((resume) => setTimeout(resume));
      signal?.throwIfAborted();
      const seeds = Array.from({ length: Math.min(BATCH, count - this.replicates.length) }, this.nextSeed);
      // Settled first, so that the failure reported is the first by seed, not the first to arrive.
      for (const outcome of await Promise.allSettled(seeds.map((seed) => this.measure(seed)))) {
        if (outcome.status === 'rejected') throw outcome.reason;
        this.replicates.push(this.checked(outcome.value));
      }
      onMeasured?.(seeds.length);
    }
  }

  /** Seeds are independent, and replay commands true, only if a run is a pure function of its inputs. */
  async verifyReplay(): Promise<void> {
    // The first alone could pass by meeting a fresh thread of a pool, in the state in which it first ran.
    for (const earlier of new Set([this.replicates[0], ...this.replicates.slice(-1)])) {
      if (JSON.stringify(await this.measure(earlier.seed)) === JSON.stringify(earlier)) continue;
      const cause =
        'State is kept outside `setup` or the measure, and leaks from one run into the next. Move it inside.';
      throw new Breakdown(`The same seed gave two different results. ${cause}`, this, earlier.seed, true);
    }
  }

  runCommand(seed: number): string {
    return replayCommand(this.claim.scenario, { ...this.options, seed });
  }

  private async measure(seed: number): Promise<Replicate> {
    const { claim } = this;
    const { scenario } = claim;
    const { runner, signal, allowsUnfed, onRival } = this.workplace;
    const inputs = { ...this.options, seed };
    const digests: string[] = [];
    const run = async (changes: RunOptions = {}) => {
      const params = { ...inputs.params, ...changes.params };
      const result = await runner(runJob, scenario, { ...inputs, ...changes, params });
      digests.push(result.digest);
      return toResult(allowsUnfed ? result : withoutUnlearnt(result));
    };
    try {
      const measured = claim.experiment
        ? await claim.experiment(this.values, { scenario, seed, runner, inputs, run, onRival })
        : await claim.measure(await run(), this.values);
      return { seed, values: [measured].flat(), digests: digests.sort() };
    } catch (error) {
      if (signal?.aborted || error instanceof InputError) throw error;
      throw new Breakdown(messageOf(error), this, seed, !(error instanceof NothingLearnt), error);
    }
  }

  private checked(replicate: Replicate): Replicate {
    const { seed, values } = replicate;
    const [low, high] = this.range ?? [-Infinity, Infinity];
    if (values.length === 0 || values.length !== (this.replicates[0] ?? replicate).values.length) {
      throw new InputError('A measure that returns a list must return one of the same length, not 0, on every seed.');
    }
    for (const value of values) {
      if (typeof value !== 'number') {
        throw new InputError(`The measure must return a number or a list of numbers, but returned ${value}.`);
      }
      if (value < low || value > high) {
        const where = `The measure was ${value}, outside its stated range of ${low} to ${high}`;
        throw new InputError(`${where}. Correct \`range\`.\nReplay: ${this.runCommand(seed)}`);
      }
      if (Number.isNaN(value) || !(this.claim.exact || Number.isFinite(value))) {
        throw new Breakdown(`The measure was ${value}.`, this, seed, false);
      }
    }
    return replicate;
  }
}

/** Grows several trials side by side, each to its own count. The failure reported is that of the first in order. */
export async function growAll(counts: Iterable<readonly [Trial, number]>): Promise<void> {
  const all = [...counts];
  for (let from = 0; from < all.length; from += BATCH) {
    const growing = all.slice(from, from + BATCH).map(([trial, count]) => trial.growTo(count));
    for (const outcome of await Promise.allSettled(growing)) if (outcome.status === 'rejected') throw outcome.reason;
  }
}
