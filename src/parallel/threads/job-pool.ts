import { messageOf } from '../../kernel/errors.ts';
import { toJson } from '../../node/json.ts';
import { packEstimators, unpackEstimators } from '../../node/learners/estimators.ts';
import type { Job } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { ThreadObstacle } from '../executor.ts';
import type { Ending, Handover, Parcel } from '../handover.ts';
import type { ImportedCode } from '../imported/imported-code.ts';
import { isPlainData } from '../references.ts';
import { packError, unpackError } from './errors.ts';
import type { JobReply, JobTask } from './job-thread.ts';
import { jobs } from './jobs.ts';
import { startPiscina } from './piscina.ts';

/** The threads behind `withPool`. */
export class JobPool {
  private readonly piscina;
  private running = 0;
  /** Found unchanged since the pool was last idle. */
  private readonly unchanged = new Set<ImportedCode>();

  constructor(
    size: number,
    private readonly handover: Handover,
  ) {
    this.piscina = startPiscina('job-thread', size);
  }

  /** Throws what the job threw, or a `ThreadObstacle` if only the main thread can do it. */
  async run<Input extends RunOptions, Output>(
    job: Job<Input, Output>,
    scenario: Scenario,
    input: Input,
    parcel: Parcel,
  ): Promise<Output> {
    const task = taskOf(job, packEstimators(input), parcel);
    // A program may change its variables between one batch of jobs and the next.
    if (this.running === 0) this.unchanged.clear();
    for (const code of parcel.imported) {
      if (!this.unchanged.has(code)) code.assertUnchanged();
      this.unchanged.add(code);
    }
    this.running++;
    const reply: JobReply<Output> = await this.piscina.run(task).finally(() => this.running--);
    if ('output' in reply && reply.hasEstimators) reply.output = unpackEstimators(reply.output);
    const error = 'error' in reply && unpackError(reply.error);
    if (error instanceof ThreadObstacle) throw error;
    if (parcel.imported.length > 0) {
      const repeat = async () => endingOf(attempt(() => job.perform(scenario, input)));
      await this.handover.confirm(parcel, job.name, endingOf(reply), repeat);
    }
    if ('error' in reply) throw error;
    return reply.output;
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }
}

function taskOf(job: Job<never, unknown>, { params: _packed, ...input }: RunOptions, parcel: Parcel): JobTask {
  const { scenario, params } = parcel;
  if (!jobs.includes(job)) throw new ThreadObstacle(`Threads do the library's own jobs, and "${job.name}" is not one.`);
  if (isPlainData([input, params.values])) return { job: jobs.indexOf(job), scenario, params, input };
  throw new ThreadObstacle(
    'An intervention or option holds a function or an instance of a class, which cannot reach a thread. Use plain data.',
  );
}

function attempt(work: () => unknown): JobReply {
  try {
    return { output: work() };
  } catch (error) {
    return { error: packError(error) };
  }
}

/** Leaves out the time that a run took. The text is made only if it is compared. */
const endingOf = (reply: JobReply): Ending => ({
  isFailure: 'error' in reply,
  get text() {
    if ('error' in reply) return messageOf(unpackError(reply.error));
    return toJson([reply.output]).replace(/"cpuSeconds":[^,}]*/g, '');
  },
});
