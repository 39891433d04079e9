import { computed } from '@preact/signals';
import { FieldError } from '../../view.ts';
import type { Reply, Request, Services } from '../../worker/main.ts';
import { payload, tables } from './state.ts';

export type Output<Name extends keyof Services> = Awaited<ReturnType<Services[Name]>>;

interface Call {
  resolve(output: never): void;
  reject(error: Error): void;
  onProgress?(progress: string): void;
}

/** What a call is rejected with when its worker is stopped. */
export class Stopped extends Error {}

const script = computed(() => URL.createObjectURL(new Blob([payload.value.worker], { type: 'text/javascript' })));

/** Changes with the workers' script or tables, which invalidates the workers and their results. */
export const workerVersion = computed(() => ({ script: script.value, tables: tables.value }));

/** A web worker that starts when it is first needed, and can be stopped in the middle of anything. */
export class Remote {
  private running: { worker: Worker; version: object; ready: Promise<void> } | undefined;
  private readonly calls = new Map<number, Call>();
  private nextId = 0;

  call<Name extends keyof Services>(
    service: Name,
    input: Parameters<Services[Name]>[0],
    onProgress?: Call['onProgress'],
  ): Promise<Output<Name>> {
    if (this.running?.version !== workerVersion.peek()) this.stop();
    this.running ??= this.start();
    const { worker, ready } = this.running;
    const id = this.nextId++;
    ready.then(() => worker.postMessage({ id, service, input } satisfies Request));
    return new Promise((resolve, reject) => this.calls.set(id, { resolve, reject, onProgress }));
  }

  stop(reason: Error = new Stopped()): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const { reject } of this.calls.values()) reject(reason);
    this.calls.clear();
  }

  private start() {
    const current = workerVersion.peek();
    const { origins } = payload.peek();
    const worker = new Worker(current.script);
    worker.onerror = (event) => {
      event.preventDefault();
      const lines = [event.message.replace(/^Uncaught (\w*Error: )?/, ''), origins[event.lineno]];
      this.stop(new Error(lines.filter(Boolean).join('\n  at ')));
    };
    const ready = new Promise<void>((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data !== 'ready') return this.receive(data);
        worker.postMessage({ tables: current.tables, origins } satisfies Request);
        resolve();
      };
    });
    return { worker, version: current, ready };
  }

  private receive(reply: Exclude<Reply, 'ready'>): void {
    const call = this.calls.get(reply.id);
    if ('progress' in reply) {
      call?.onProgress?.(reply.progress);
      return;
    }
    this.calls.delete(reply.id);
    if ('error' in reply) call?.reject(new FieldError(reply.error, reply.fields));
    else call?.resolve(reply.output as never);
  }
}

/** A worker for calls that need no run, so that they are answered even while a run is stuck. */
export const queryWorker = new Remote();
