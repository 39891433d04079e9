import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { ownFile } from '../package.ts';
import type { Answer, Frame, RelaySettings } from './relay.ts';

const KILL_SECONDS = 5;

/** A child process that answers synchronously, as a run needs. It never keeps this one alive. */
export class BlockingProcess {
  private readonly channel = new MessageChannel();
  private readonly answered = new Int32Array(new SharedArrayBuffer(4));
  private readonly relay: Worker;

  constructor(command: readonly string[], env: NodeJS.ProcessEnv) {
    const port = this.channel.port2;
    const workerData: RelaySettings = { command, env, port, answered: this.answered };
    this.relay = new Worker(ownFile('src/node/learners/relay.js'), { workerData, transferList: [port], execArgv: [] });
    this.relay.unref();
  }

  /** Undefined if no answer came in time. After anything but a reply, the process must be closed. */
  ask(request: Frame, seconds: number): Answer | undefined {
    this.channel.port1.postMessage(request);
    const answer = this.wait(seconds);
    if (answer) return answer;
    this.channel.port1.postMessage('kill');
    this.wait(KILL_SECONDS);
    return undefined;
  }

  close(): void {
    void this.relay.terminate();
  }

  private wait(seconds: number): Answer | undefined {
    do {
      Atomics.store(this.answered, 0, 0);
      const received = receiveMessageOnPort(this.channel.port1);
      if (received) return received.message;
    } while (Atomics.wait(this.answered, 0, 0, seconds * 1000) !== 'timed-out');
    return undefined;
  }
}
