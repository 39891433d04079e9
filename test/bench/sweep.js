// SWEEP_SCALE=0.05 shrinks the work, to check that the benchmark runs. Its figures then mean nothing.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median, report } from './measure.js';

const SCALE = Number(process.env.SWEEP_SCALE ?? 1);
const PAIRS = SCALE < 1 ? 1 : 3;

/** `{ seconds, megabytes, hostMegabytes }` of a sweep in a new process. With no workers, of the same runs in a loop. */
function measure(runs, steps, workers) {
  const script = fileURLToPath(new URL('sweep-contender.js', import.meta.url));
  const out = mkdtempSync(join(tmpdir(), 'performative-bench-'));
  try {
    return JSON.parse(execFileSync(process.execPath, [script, JSON.stringify({ runs, steps, workers, out })]));
  } finally {
    rmSync(out, { recursive: true });
  }
}

const scaled = (runs) => Math.ceil((runs * SCALE) / 10) * 10;

const TRIAL_STEPS = 1000;
const steps = Math.round((TRIAL_STEPS * 0.1) / (measure(20, TRIAL_STEPS, 0).seconds / 20));
const pairs = Array.from({ length: PAIRS }, () =>
  [1, 2].map((workers) => measure(scaled(200), steps, workers).seconds),
);
const speedUp = median(pairs.map(([one, two]) => one / two));
const each = ((1000 * pairs[0][0]) / scaled(200)).toFixed(0);
report(
  `two threads are ${speedUp.toFixed(2)} times as fast as one, on runs of ${each} ms (at least 1.7)`,
  speedUp >= 1.7,
);

const [few, many] = [scaled(10_000), scaled(100_000)];
const [small, large] = [few, many].map((runs) => measure(runs, 0, 1));
const overhead = (1000 * (small.seconds - measure(few, 0, 0).seconds)) / few;
report(`${overhead.toFixed(2)} ms of overhead for each of ${few} tiny runs (under 1)`, overhead < 1);

const [before, after] = [small, large].map(({ megabytes, hostMegabytes }) => megabytes + hostMegabytes);
report(
  `${few} runs peak at ${before.toFixed(0)} MB, and ${many} at ${after.toFixed(0)} MB (at most a quarter more)`,
  after <= 1.25 * before,
);
