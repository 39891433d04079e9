import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { assertSameAnswer, measure, median, nanosecondsEach, report } from './measure.js';
import { installPeers, python } from './peers/install.js';
import { workloads } from './workloads.js';

/** AgentScript is quick to run, and too near its target for a few pairs to decide. */
const pairsWith = (peer) => (peer === 'agentscript' ? 9 : 3);
const TARGETS = { 'watch-time': { mesa: 12, agentscript: 3 }, election: { simpy: 15 } };

function measurePeer(peer, name) {
  if (peer === 'agentscript') return measure(peer, name, 100_000);
  const { params, until } = workloads[name];
  const script = fileURLToPath(new URL('peers/main.py', import.meta.url));
  // One thread, or the CPU time of idle BLAS threads would count against NumPy.
  const env = { PATH: process.env.PATH, OPENBLAS_NUM_THREADS: '1', PYTHONDONTWRITEBYTECODE: '1' };
  return JSON.parse(execFileSync(python, [script, peer, name, JSON.stringify(params), String(until)], { env }));
}

/** The median, and the middle half. */
function summary(ratios) {
  const sorted = ratios.toSorted((a, b) => a - b);
  const [low, middle, high] = [1, 2, 3].map((quarter) => sorted[Math.floor((quarter * sorted.length) / 4)].toFixed(2));
  return `${middle} (${low} to ${high})`;
}

installPeers();
for (const name of Object.keys(workloads)) {
  for (const peer of ['mesa', 'simpy', 'agentscript', 'numpy']) {
    const rounds = Array.from({ length: pairsWith(peer) }, () => ({
      ours: measure('performative', name, 100_000, 3),
      theirs: measurePeer(peer, name),
    }));
    assertSameAnswer(name, peer, rounds[0].ours, rounds[0].theirs);
    // By the reaction, since our viewers also answer the last model, which a peer's never see.
    const speeds = (field) =>
      rounds.map(({ ours, theirs }) => nanosecondsEach(theirs) / nanosecondsEach({ ...ours, seconds: ours[field] }));
    const [first, third] = [speeds('firstSeconds'), speeds('seconds')];
    const cost = median(rounds.map(({ theirs }) => nanosecondsEach(theirs))).toFixed(0);
    const text =
      `${name}: ${summary(first)} times the speed of ${peer} (${cost} ns) on a first run, ` +
      `${summary(third)} on a third`;
    const target = TARGETS[name][peer];
    if (target) report(`${text} (at least ${target})`, median(first) >= target);
    else console.log(`        ${text}`);
  }
}
