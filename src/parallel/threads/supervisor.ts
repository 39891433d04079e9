import { type ChildProcess, fork } from 'node:child_process';
import { ownFile } from '../../node/package.ts';
import type { Limits, Order } from '../executor.ts';
import type { PackedParams, ScenarioReference } from '../references.ts';
import { CRASHED, type HostMessage, type HostReply, type HostSettings } from './host-protocol.ts';
import type { Reply, RunTask } from './run-thread.ts';

type Answer = HostReply | { status: 'lost' };

/** A host process, started again whenever it is needed. */
class Host {
  private child?: ChildProcess;
  private readonly waiting = new Map<number, Pending<Answer>>();
  private ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: HostSettings) {}

  run(task: RunTask): Promise<Answer> {
    this.child ??= this.start();
    // If it cannot be sent, the process is ending, and says so.
    this.child.send(task, () => {});
    return new Promise((resolve, reject) => this.waiting.set(task.id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    this.child?.kill('SIGKILL');
    await this.ended;
  }

  private start(): ChildProcess {
    const child = fork(ownFile('src/parallel/threads/host-process.js'), [JSON.stringify(this.settings)], {
      serialization: 'advanced',
      execArgv: [],
      // A heap size in here would override the threads' own.
      env: { ...process.env, NODE_OPTIONS: process.env.NODE_OPTIONS?.replace(/--max[-_]old[-_]space\S*/g, '') },
      // What scenarios log goes to standard error.
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    let hasStarted = false;
    child.on('message', (message: HostMessage) => {
      hasStarted = true;
      if (message === 'started') return;
      this.waiting.get(message.id)?.resolve(message.reply);
      this.waiting.delete(message.id);
    });
    this.ended = new Promise<Error | undefined>((resolve) => {
      child.on('error', resolve);
      child.on('exit', (code) => {
        if (code === CRASHED) resolve(new Error('The process that holds the threads failed.'));
        else resolve(code === 1 && !hasStarted ? new Error('The threads could not start.') : undefined);
      });
    }).then((error) => {
      this.child = undefined;
      for (const { resolve, reject } of this.waiting.values()) error ? reject(error) : resolve({ status: 'lost' });
      this.waiting.clear();
    });
    return child;
  }
}

interface Pending<Value> {
  resolve(value: Value): void;
  reject(error: Error): void;
}

/**
 * Runs on threads, within limits. The threads are in another process because a thread cannot contain every way of
 * running out of memory: one huge array, or many typed ones, ends the whole process.
 */
export class Supervisor {
  private readonly shared: Host;
  private readonly alone: Host;
  private retries: Promise<unknown> = Promise.resolve();
  private tasks = 0;
  private isClosed = false;

  constructor(
    private readonly scenario: ScenarioReference,
    threads: number,
    private readonly limits: Limits,
  ) {
    this.shared = new Host({ ...limits, threads });
    this.alone = new Host({ ...limits, threads: 1 });
  }

  async run(order: Order<PackedParams>): Promise<Reply> {
    const task = { id: this.tasks++, scenario: this.scenario, order };
    let reply = await this.runOn(this.shared, task);
    if (reply.status === 'lost') reply = await this.retryAlone(task);
    if (reply.status !== 'lost' && reply.status !== 'out of memory') return reply;
    const error = `The run needed more than its ${this.limits.megabytes} MB of memory. Raise it with --memory-limit.`;
    return { status: 'stopped', error };
  }

  /** Runs that are under way are rejected. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.shared.stop(), this.alone.stop()]);
  }

  /** Any of the runs in a process may have crashed it, so each is repeated in a process of its own. */
  private retryAlone(task: RunTask): Promise<Answer> {
    const reply = this.retries.then(() => this.runOn(this.alone, task).finally(() => this.alone.stop()));
    this.retries = reply.catch(() => {});
    return reply;
  }

  private async runOn(host: Host, task: RunTask): Promise<Answer> {
    const reply = this.isClosed ? undefined : await host.run(task);
    if (!reply || this.isClosed) throw new Error('The threads were stopped.');
    return reply;
  }
}
