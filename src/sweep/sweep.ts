// A parameter sweep: a grid, a sample or a table (design.ts), replicated with common random numbers. Runs are numbered, so
// that any subset can be done anywhere and in any order. Each finished run is appended to a journal (journal.ts), from
// which the tables are written (tables.ts); resuming does the runs that the journal lacks. A manifest (manifest.ts)
// identifies the sweep, and a lock (lock.ts) keeps a second writer out of its folder.
import { checkOptions, InputError } from '../kernel/errors.ts';
import { versions } from '../node/package.ts';
import { OUTSIDE_STATE } from '../node/results/saved-run.ts';
import { type Executor, type Order, type Outcome, onceEach } from '../parallel/executor.ts';
import { type LimitOptions, limitsOf, threadCount } from '../parallel/settings.ts';
import { onThreads } from '../parallel/threads/executor.ts';
import { replayCommand } from '../scenario/command.ts';
import { resolveParams, toStored } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { Design, type DesignOptions } from './design.ts';
import { countRuns, type Folder, fillFolder, type RunCounts } from './folder.ts';
import type { Row } from './journal.ts';
import { manifestOf, parseShard, runsOf, WHOLE } from './manifest.ts';

export interface SweepOptions extends DesignOptions, LimitOptions {
  /** The folder for the results. If it holds part of this sweep, the rest is done. */
  out: string;
  /** Keep every run's full series, in series.parquet. */
  series?: boolean;
  /** Threads. Default: one for each core. */
  workers?: number | string;
  /** The URL of a Redis, whose workers do the runs. */
  queue?: string;
  /** `i/n`: only the i-th of n parts, counted from 1. */
  shard?: string;
  /** Stops early. The tables then hold the runs that were finished. */
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** Is told why the sweep waits or cannot use threads, once for each reason. Default: `console.warn`. */
  onNotice?(text: string): void;
}

/** How many runs other versions must reproduce before they may add to a sweep. */
const CHECKS_OF_OTHER_VERSIONS = 5;

/** Runs a scenario at every point of a design, and writes the results to a folder. */
export async function sweep(scenario: Scenario, options: SweepOptions): Promise<RunCounts> {
  checkOptions('sweep', options, [
    ...(['vary', 'samples', 'replicates', 'params', 'seed', 'until', 'out', 'series', 'workers', 'queue'] as const),
    ...(['design', 'points', 'shard', 'timeLimit', 'memoryLimit', 'signal', 'onProgress', 'onNotice'] as const),
  ]);
  const { out, series = false, signal } = options;
  const shard = options.shard === undefined ? WHOLE : parseShard(options.shard);
  const design = await Design.of(scenario, options);
  const executor = await executorFor(scenario, options);
  try {
    return await fillFolder(out, manifestOf(design, series, shard), async (folder) => {
      const work = new Work(design, executor, folder, options);
      const stopped = new Promise<void>((resolve) => signal?.addEventListener('abort', () => resolve()));
      try {
        if (!signal?.aborted) await Promise.race([work.finish(), stopped]);
      } finally {
        work.isOver = true;
        await executor.close();
      }
    });
  } finally {
    await executor.close();
  }
}

async function executorFor(scenario: Scenario, options: SweepOptions): Promise<Executor> {
  const { queue, workers } = options;
  const notify = onceEach(options.onNotice);
  const limits = limitsOf(options);
  if (queue === undefined) return onThreads(scenario, threadCount(workers), limits, notify);
  if (workers !== undefined) throw new InputError('With --queue, give --workers to each `performative worker`.');
  const { onQueue } = await import('../parallel/queue/executor.ts');
  return onQueue(scenario, queue, limits, notify);
}

/** Does the runs that a folder still lacks. */
class Work {
  /** Runs that end after this are dropped: the folder may be closed. */
  isOver = false;

  constructor(
    private readonly design: Design,
    private readonly executor: Executor,
    private readonly folder: Folder,
    private readonly options: SweepOptions,
  ) {}

  async finish(): Promise<void> {
    const { manifest, journal, add } = this.folder;
    let { runs, ok: done } = countRuns(manifest, journal);
    await this.checkEarlierRuns(done);

    const queue = runsOf(manifest);
    let toCheck: number | undefined;
    let isChecked = false;
    const lane = async () => {
      for (let next = queue.next(); !next.done && !this.isOver; next = queue.next()) {
        const run = next.value;
        // Failed runs are tried again: a limit may have been raised.
        if (journal.statusOf(run) === 'ok') continue;
        const order = this.orderOf(run);
        const outcome = await this.executor.execute(order);
        if (this.isOver) return;
        await add(this.rowOf(run, order, outcome));
        if (outcome.status === 'ok') toCheck ??= run;
        this.options.onProgress?.(++done, runs);
      }
      if (isChecked || toCheck === undefined || this.isOver) return;
      // The first run again, on a thread that has done others since, shows whether runs leak into each other.
      isChecked = true;
      if (!(await this.reproduces(toCheck))) throw new InputError(this.mismatch(toCheck, OUTSIDE_STATE));
    };
    await Promise.all(Array.from({ length: this.executor.capacity }, lane));
  }

  /** New runs may join old ones only if the old ones would come out the same today. */
  private async checkEarlierRuns(finished: number): Promise<void> {
    const { manifest, journal } = this.folder;
    const changed = (['performative', 'node'] as const).filter((name) => manifest.versions[name] !== versions[name]);
    const stride = Math.ceil(finished / (changed.length > 0 ? CHECKS_OF_OTHER_VERSIONS : 1));
    const chosen: number[] = [];
    let left = finished;
    for (const run of runsOf(manifest)) if (journal.statusOf(run) === 'ok' && --left % stride === 0) chosen.push(run);
    const began = changed.map((name) => `${name} ${manifest.versions[name]}`).join(' and ');
    const cause = began ? `It was begun with ${began}. Finish it with that, or choose another folder.` : OUTSIDE_STATE;
    const verdicts = await Promise.all(chosen.map((run) => this.reproduces(run)));
    if (verdicts.includes(false)) throw new InputError(this.mismatch(chosen[verdicts.indexOf(false)], cause));
  }

  /** A failure proves nothing, since it may be a limit's doing. */
  private async reproduces(run: number): Promise<boolean> {
    const row = this.folder.journal.get(run);
    const outcome = await this.executor.execute(this.orderOf(run));
    return row?.status !== 'ok' || outcome.status !== 'ok' || row.digest === outcome.digest;
  }

  private mismatch(run: number, cause: string): string {
    return `Run ${run} of the sweep in ${this.options.out} gave another result when it was repeated. ${cause}`;
  }

  private orderOf(run: number): Order {
    const { design } = this;
    const params = design.paramsAt(Math.floor(run / design.replicates));
    const { series } = this.folder.manifest.identity;
    return { params, seed: design.seedOf(run % design.replicates), until: design.until, series };
  }

  private rowOf(run: number, order: Order, outcome: Outcome): Row {
    const { scenario, replicates } = this.design;
    const resolved = [...resolveParams(scenario.params, order.params)];
    const params = Object.fromEntries(resolved.map(([name, { value }]) => [name, toStored(value)]));
    const inputs = { run, params: params as Row['params'], replicate: run % replicates, seed: order.seed };
    if (outcome.status === 'ok') return { ...inputs, ...outcome } as Row;
    return { ...inputs, ...outcome, replay: replayCommand(scenario, order) };
  }
}
