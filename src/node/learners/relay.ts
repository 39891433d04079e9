// The thread that owns a learner's process. Pipes and timers need an event loop, and the thread that asks is blocked.
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';
import { type MessagePort, workerData } from 'node:worker_threads';

export interface RelaySettings {
  command: readonly string[];
  env: NodeJS.ProcessEnv;
  port: MessagePort;
  /** Set to 1 once an answer is on the port. */
  answered: Int32Array;
}

/** A line of JSON, and the bytes that follow it. */
export interface Frame {
  line: string;
  blocks: readonly Uint8Array[];
}

export type Answer = { reply: Frame } | { unstarted: string } | { ended: string };

/** What begins a reply, with the number of bytes that follow its line. Any other output is the learner's own. */
const REPLY = /@reply (\d+) /;
const NEWLINE = 10;

const { command, env, port, answered }: RelaySettings = workerData;

function answer(message: Answer): void {
  port.postMessage(message);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
}

// On Windows, the system itself ends the children of a Node process with it, unless they are detached.
const hasGroups = process.platform !== 'win32';
const child = spawn(command[0], command.slice(1), { env, stdio: ['pipe', 'pipe', 2], detached: hasGroups });

// This kills the learner, and whatever it started, once its input closes. That happens however this thread ends, even
// by SIGKILL, and it needs no help from a learner that may be stuck. Processes that ignore SIGTERM get a second, in
// which joblib's removes its shared memory.
const GUARD = `read _; kill -KILL $0; kill -TERM -$0
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 -$0 || exit; sleep 0.1; done; kill -KILL -$0`;
const guard =
  hasGroups && child.pid !== undefined
    ? spawn('/bin/sh', ['-c', GUARD, String(child.pid)], { stdio: ['pipe', 'ignore', 'ignore'], detached: true })
    : undefined;

child.on('error', (error: NodeJS.ErrnoException) => answer({ unstarted: error.code ?? error.message }));
child.on('exit', (status, signal) => {
  guard?.stdin.destroy();
  answer({ ended: signal ? `was killed by ${signal}` : `exited with status ${status}` });
});
// A broken pipe means that the process has ended, which is reported above.
child.stdin?.on('error', () => {});

port.on('message', (request: Frame | 'kill') => {
  if (request === 'kill') return void child.kill('SIGKILL');
  for (const part of [`${request.line}\n`, ...request.blocks]) child.stdin?.write(part);
});

let chunks: Buffer[] = [];
/** A reply whose line has come, and how many of its bytes have not. */
let open: { line: string; missing: number } | undefined;

child.stdout?.on('data', (data: Buffer) => {
  for (let rest = data; rest.length > 0; ) {
    const end = open ? Math.min(open.missing, rest.length) : rest.indexOf(NEWLINE) + 1 || rest.length;
    chunks.push(rest.subarray(0, end));
    if (open) open.missing -= end;
    else if (rest[end - 1] === NEWLINE) readLine(takeChunks().toString());
    if (open?.missing === 0) {
      answer({ reply: { line: open.line, blocks: [new Uint8Array(takeChunks())] } });
      open = undefined;
    }
    rest = rest.subarray(end);
  }
});

function takeChunks(): Buffer {
  const whole = Buffer.concat(chunks);
  chunks = [];
  return whole;
}

function readLine(text: string): void {
  const found = REPLY.exec(text);
  if (found?.index !== 0) writeSync(2, text.slice(0, found?.index));
  if (found) open = { line: text.slice(found.index + found[0].length), missing: Number(found[1]) };
}
