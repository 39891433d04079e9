import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { checkOptions, messageOf } from '../../kernel/errors.ts';
import { isLearnerFile, loadLearnerModule } from '../../node/code/user-code.ts';
import { readTable } from '../../node/inputs.ts';
import { toJson } from '../../node/json.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { onceEach } from '../executor.ts';
import { Handover } from '../handover.ts';
import type { FileReference } from '../references.ts';
import { type Limits, threadCount } from '../settings.ts';
import { Supervisor } from '../threads/supervisor.ts';
import { connect } from './connection.ts';
import { jobSchema, makeOf, queueName } from './protocol.ts';

export interface WorkerOptions {
  /** The URL of the Redis. */
  queue: string;
  /** Threads. Default: one for each core. */
  workers?: number | string;
  /** Learners that sweeps may use, and tables that are not where the sweep has them. */
  files?: readonly string[];
  /** Stops the worker. Runs that are under way go back to the queue. */
  signal: AbortSignal;
  /** Is told that the worker is ready, and why it refuses runs. Default: `console.warn`. */
  onNotice?(text: string): void;
}

/** A killed worker's runs go to others after about this long. Runs are on other threads, so renewals are on time. */
const LOCK_MILLISECONDS = 6000;
const STALL_CHECK_MILLISECONDS = 1000;
/** A worker that refuses slowly leaves most runs to those that can do them. */
const REFUSAL_MILLISECONDS = 500;

/** Does the runs of any sweep of `scenario` on a queue, until it is stopped. */
export async function serve(scenario: Scenario, options: WorkerOptions): Promise<void> {
  checkOptions('serve', options, ['queue', 'workers', 'files', 'signal', 'onNotice']);
  const { signal } = options;
  const threads = threadCount(options.workers);
  const notify = onceEach(options.onNotice);
  const { scenario: reference } = await new Handover().pack(scenario);
  /** Paths, by the hash of their contents. */
  const offered = new Map<string, string>();
  for (const path of options.files ?? []) {
    if (isLearnerFile(path)) offered.set((await loadLearnerModule(path)).source.digest, resolve(path));
    else offered.set((await readTable(path)).digest, path);
  }
  const make = makeOf(reference);
  const supervisors = new Map<string, Supervisor>();

  const supervisorFor = (limits: Limits) => {
    const key = JSON.stringify(limits);
    const supervisor = supervisors.get(key) ?? new Supervisor(reference, threads, limits);
    supervisors.set(key, supervisor);
    return supervisor;
  };

  /** A job may not choose which code is loaded. */
  function locate(wanted: FileReference): FileReference {
    const file = offered.get(wanted.digest);
    if (file || wanted.kind === 'table') return { ...wanted, file: file ?? wanted.file };
    const path = wanted.address ?? wanted.file;
    throw new Error(`It lacks this version of the learner ${path}. Start it with --file ${path}.`);
  }

  async function perform(data: unknown): Promise<string> {
    const job = jobSchema.safeParse(data).data;
    if (!job) throw new Error('The run comes from another version of performative.');
    for (const name of ['performative', 'node'] as const) {
      if (job.make[name] === make[name]) continue;
      throw new Error(`It has version ${make[name]} of ${name}, and the sweep has ${job.make[name]}.`);
    }
    if (job.make.source !== make.source) throw new Error(`Its source of ${scenario.name} differs from the sweep's.`);
    const { files } = job.order.params;
    for (const name of Object.keys(files)) files[name] = locate(files[name]);
    const reply = await supervisorFor(job.limits).run(job.order);
    if (reply.status === 'unavailable') throw new Error(reply.error);
    // As text, since BullMQ's own JSON would turn NaN and the infinities into null.
    return toJson(reply.status === 'stopped' ? { ...reply, status: 'failed' } : reply);
  }

  const { bullmq, redis, place } = await connect(options.queue);
  const worker = new bullmq.Worker(
    queueName(scenario),
    ({ data }) =>
      perform(data).catch(async (error) => {
        if (!signal.aborted) notify(`Refused a run: ${messageOf(error)}`);
        await pause(REFUSAL_MILLISECONDS);
        throw error;
      }),
    {
      connection: redis,
      concurrency: threads,
      lockDuration: LOCK_MILLISECONDS,
      stalledInterval: STALL_CHECK_MILLISECONDS,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: STALL_CHECK_MILLISECONDS,
    },
  );
  worker.on('error', () => redis.status !== 'ready' && !signal.aborted && notify(`Lost ${place}. Reconnecting.`));
  notify(`Taking runs of ${scenario.name} from ${place}, ${threads} at a time.`);
  if (!signal.aborted) await once(signal, 'abort');
  await Promise.race([worker.close(true), pause(STALL_CHECK_MILLISECONDS)]);
  redis.disconnect();
  await Promise.all([...supervisors.values()].map((supervisor) => supervisor.close()));
}
