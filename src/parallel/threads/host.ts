import { type ChildProcess, fork } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { ownFile } from '../../node/package.ts';
import { CRASHED, type HostMessage, type HostReply, type HostSettings } from './host-protocol.ts';
import type { RunTask } from './run-thread.ts';

export type Answer = HostReply | { status: 'lost' };

let ahead: Host | undefined;

/** A host process, started again whenever it is needed. */
export class Host {
  private child?: ChildProcess;
  private readonly waiting = new Map<number, Pending<Answer>>();
  private ended: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: HostSettings) {}

  /** Starts the host that `with` will give, so that it loads on another core while this process does. */
  static startAhead(settings: HostSettings): void {
    const host = Host.with(settings);
    host.child ??= host.start();
    // If no run ever comes, this process may exit, and the host follows.
    host.child.unref();
    host.child.channel?.unref();
    ahead = host;
  }

  static with(settings: HostSettings): Host {
    const started = ahead;
    ahead = undefined;
    if (started && isDeepStrictEqual(started.settings, settings)) return started;
    started?.child?.kill('SIGKILL');
    return new Host(settings);
  }

  run(task: RunTask): Promise<Answer> {
    this.child ??= this.start();
    this.child.ref();
    // If it cannot be sent, the process is ending, and says so.
    this.child.send(task, () => {});
    return new Promise((resolve, reject) => this.waiting.set(task.id, { resolve, reject }));
  }

  async stop(): Promise<void> {
    this.child?.ref();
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
