import type { Order } from '../executor.ts';
import type { PackedParams, ScenarioReference } from '../references.ts';
import type { Limits } from '../settings.ts';
import { type Answer, Host } from './host.ts';
import type { Reply, RunTask } from './run-thread.ts';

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
    this.shared = Host.with({ ...limits, threads });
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
