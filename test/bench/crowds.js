// Crowd streams against the same work in SimPy. Each side gets a new process, and is timed with its set-up.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { assertSameAnswer, median, nanosecondsEach, report } from './measure.js';
import { installPeers, python } from './peers/install.js';

const [AGENTS, UNTIL, PAIRS, TARGET] = [50_000, 20, 3, 10];

function figures(program, file, name) {
  const script = fileURLToPath(new URL(file, import.meta.url));
  return JSON.parse(execFileSync(program, [script, name, String(AGENTS), String(UNTIL)], { encoding: 'utf8' }));
}

installPeers();
for (const name of ['wakes', 'debounced_wakes', 'debounced_alerts', 'debounced_models']) {
  const rounds = Array.from({ length: PAIRS }, () => ({
    ours: figures(process.execPath, 'crowd-workloads.js', name),
    theirs: figures(python, 'peers/crowds_in_simpy.py', name),
  }));
  assertSameAnswer(name, 'SimPy', rounds[0].ours, rounds[0].theirs);
  const speed = median(rounds.map(({ ours, theirs }) => theirs.seconds / ours.seconds));
  const cost = (side) => median(rounds.map((round) => nanosecondsEach(round[side]))).toFixed(0);
  report(
    `${name}: ${speed.toFixed(1)} times the speed of SimPy (at least ${TARGET}); ${cost('ours')} ns against ${cost('theirs')}`,
    speed >= TARGET,
  );
}
