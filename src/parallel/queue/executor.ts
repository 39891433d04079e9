import { setTimeout as pause } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { InputError, messageOf } from '../../kernel/errors.ts';
import { hashOf } from '../../node/code/digests.ts';
import { outcomeSchema } from '../../node/schemas.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type Executor, type Order, type Outcome, outcomeOf } from '../executor.ts';
import { confirmRun, Handover } from '../handover.ts';
import type { Limits } from '../settings.ts';
import { connect } from './connection.ts';
import { makeOf, queueName } from './protocol.ts';

/** Runs on the queue at once, and so the most threads that one sweep can keep busy. */
const WINDOW = 2000;
const POLL_MILLISECONDS = 50;
const REMIND_MILLISECONDS = 3000;
const PATIENCE_MILLISECONDS = 60_000;
/** Results that no sweep collects are dropped after a week. */
const KEEP = { age: 7 * 24 * 3600 };

interface Pending {
  data: object;
  isSent: boolean;
  callers: { resolve(outcome: Outcome): void; reject(error: Error): void }[];
}

/**
 * Has workers do the runs. Redis may lose its data, so every job is added again and again until its result is here.
 * That is idempotent, because a job's id is a hash of its contents.
 */
export async function onQueue(
  scenario: Scenario,
  url: string,
  limits: Limits,
  notify: (text: string) => void,
): Promise<Executor> {
  const handover = new Handover();
  const make = makeOf((await handover.pack(scenario)).scenario);
  const { bullmq, redis, place, explain } = await connect(url);
  // BullMQ copies each result into a stream of events, which nobody here reads.
  const queue: Queue = new bullmq.Queue(queueName(scenario), { connection: redis, streams: { events: { maxLen: 0 } } });
  const pending = new Map<string, Pending>();
  /** Results that were taken out of a full Redis before this sweep asked for them. */
  const unclaimed = new Map<string, Outcome>();
  let lastContact = performance.now();
  let lastProblem = 'no answer';
  let hasResults = false;
  let isClosed = false;
  const noteProblem = (error: unknown) => {
    lastProblem = explain(error);
  };
  queue.on('error', noteProblem);

  function request(id: string, data: object): Promise<Outcome> {
    const job = pending.get(id) ?? { data, isSent: false, callers: [] };
    pending.set(id, job);
    return new Promise((resolve, reject) => job.callers.push({ resolve, reject }));
  }

  async function send(isReminder: boolean): Promise<void> {
    const due = [...pending].filter(([, { isSent }]) => isReminder || !isSent);
    const options = { removeOnComplete: KEEP, removeOnFail: KEEP };
    await queue.addBulk(due.map(([jobId, { data }]) => ({ name: 'run', data, opts: { jobId, ...options } })));
    for (const [, job] of due) job.isSent = true;
  }

  async function collect(id: string): Promise<void> {
    const job = await queue.getJob(id);
    if (!job?.finishedOn) return;
    await queue.remove(id);
    lastContact = performance.now();
    const callers = pending.get(id)?.callers;
    if (!job.returnvalue) {
      if (callers) notify(`A worker refused a run: ${job.failedReason} Waiting for another.`);
      return;
    }
    const outcome = outcomeSchema.parse(JSON.parse(job.returnvalue));
    if (!callers) unclaimed.set(id, outcome);
    for (const { resolve } of callers ?? []) resolve(outcome);
    pending.delete(id);
    hasResults = true;
  }

  async function poll(): Promise<void> {
    let isFull = false;
    for (let reminded = performance.now(); !isClosed; await pause(POLL_MILLISECONDS)) {
      try {
        const isReminder = performance.now() - reminded > REMIND_MILLISECONDS;
        // Room is made first, since a full Redis refuses new jobs. One that restarts forgets the stream's limit.
        await queue.trimEvents(0);
        const finished = await queue.getRanges(['completed', 'failed'], 0, -1, true);
        // What keeps Redis full this long was left by a killed sweep. A live one would only send those jobs again.
        const isBlocked = isFull && performance.now() - lastContact > REMIND_MILLISECONDS;
        await Promise.all(finished.filter((id) => isBlocked || pending.has(id)).map(collect));
        await send(isReminder);
        isFull = false;
        if (isReminder) {
          reminded = performance.now();
          if (!hasResults && (await queue.getActiveCount()) === 0) notify(`Waiting for a worker on ${place}.`);
        }
        lastContact = performance.now();
      } catch (error) {
        isFull = /\bOOM\b/.test(messageOf(error));
        noteProblem(error);
      }
    }
  }

  // While Redis is down a command waits for ever, so the time is kept apart from the polling.
  const watchdog = setInterval(() => {
    const silence = performance.now() - lastContact;
    if (silence > REMIND_MILLISECONDS && redis.status !== 'ready') notify(`Lost ${place}. Trying to reconnect.`);
    if (silence < PATIENCE_MILLISECONDS) return;
    const error = new InputError(`Gave up on ${place} (${lastProblem}). The same command resumes the sweep.`);
    for (const { callers } of pending.values()) for (const { reject } of callers) reject(error);
  }, REMIND_MILLISECONDS);
  void poll();

  return {
    capacity: WINDOW,
    async execute(order: Order) {
      const parcel = await handover.pack(scenario, order.params);
      const data = { make, order: { ...order, params: parcel.params }, limits };
      const id = `run-${hashOf(data)}`;
      const outcome = unclaimed.get(id) ?? (await request(id, data));
      unclaimed.delete(id);
      // A failure may be a limit's doing, and nothing would stop that run here.
      if (outcome.status === 'ok') await confirmRun(handover, parcel, outcome, () => outcomeOf(scenario, order));
      return outcome;
    },
    async close() {
      if (isClosed) return;
      isClosed = true;
      clearInterval(watchdog);
      // Workers need not go on with a sweep that was stopped.
      const withdrawn = Promise.allSettled([...pending.keys()].map((id) => queue.remove(id)));
      if (redis.status === 'ready') await Promise.race([withdrawn, pause(REMIND_MILLISECONDS, 0, { ref: false })]);
      redis.disconnect();
    },
  };
}
