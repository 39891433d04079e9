// The process in which a sweep's threads live. It is expendable: a run can take it down, and the sweep goes on.
import { CRASHED, type HostMessage, type HostReply, type HostSettings } from './host-protocol.ts';
import { startPiscina } from './piscina.ts';
import type { RunTask } from './run-thread.ts';

/** What a thread takes before it has run anything, with room for its young generation. */
const THREAD_MEGABYTES = 150;
const MEMORY_CHECK_MILLISECONDS = 50;

const { threads, seconds, megabytes }: HostSettings = JSON.parse(process.argv[2]);
const piscina = startPiscina('run-thread', threads, { maxOldGenerationSizeMb: megabytes });
const running = new Map<number, { overdue: AbortController; timer?: NodeJS.Timeout }>();

/** `process.exit` would wait for the threads. */
const die = () => process.kill(process.pid, 'SIGKILL');
const send = (message: HostMessage) => process.send?.(message, (error: Error | null) => error && die());

piscina.on('message', (id: number) => {
  const run = running.get(id);
  if (run) run.timer = setTimeout(() => run.overdue.abort(), seconds * 1000);
});

process.on('message', async (task: RunTask) => {
  const { id } = task;
  const overdue = new AbortController();
  running.set(id, { overdue });
  const reply = await piscina.run(task, { signal: overdue.signal }).catch((error): HostReply => {
    if (error?.code === 'ERR_WORKER_OUT_OF_MEMORY') return { status: 'out of memory' };
    const reason = overdue.signal.aborted
      ? `The run took longer than its limit of ${seconds} s. Raise it with --time-limit.`
      : `The run ended its thread: ${error?.message ?? error}`;
    return { status: 'stopped', error: reason };
  });
  clearTimeout(running.get(id)?.timer);
  running.delete(id);
  send({ id, reply });
});

// The limit on a thread's heap does not count typed arrays.
setInterval(() => {
  if (process.memoryUsage.rss() / 2 ** 20 > THREAD_MEGABYTES + threads * (megabytes + THREAD_MEGABYTES)) die();
}, MEMORY_CHECK_MILLISECONDS);

// A terminal or a scheduler signals every process. The sweep decides what follows, and this one ends when it does.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('disconnect', die);
if (!process.connected) die();
process.on('exit', () => {
  process.exitCode = CRASHED;
});
send('started');
