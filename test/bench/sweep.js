// The overhead and memory of very many tiny runs. commands.js times smaller sweeps, and two threads against one.
// SWEEP_SCALE=0.05 shrinks the work, to check that the benchmark runs. Its figures then mean nothing.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { report } from './measure.js';

const SCALE = Number(process.env.SWEEP_SCALE ?? 1);

/** `{ seconds, megabytes, hostMegabytes }` of a sweep in a new process. With no workers, of the same runs in a loop. */
function measure(runs, workers) {
  const script = fileURLToPath(new URL('sweep-contender.js', import.meta.url));
  const out = mkdtempSync(join(tmpdir(), 'performative-bench-'));
  try {
    return JSON.parse(execFileSync(process.execPath, [script, JSON.stringify({ runs, workers, out })]));
  } finally {
    rmSync(out, { recursive: true });
  }
}

const scaled = (runs) => Math.ceil((runs * SCALE) / 10) * 10;

const [few, many] = [scaled(10_000), scaled(100_000)];
const [small, large] = [few, many].map((runs) => measure(runs, 1));
const overhead = (1000 * (small.seconds - measure(few, 0).seconds)) / few;
report(`${overhead.toFixed(2)} ms of overhead for each of ${few} tiny runs (under 1)`, overhead < 1);

const [before, after] = [small, large].map(({ megabytes, hostMegabytes }) => megabytes + hostMegabytes);
report(
  `${few} runs peak at ${before.toFixed(0)} MB, and ${many} at ${after.toFixed(0)} MB (at most a quarter more)`,
  after <= 1.25 * before,
);
