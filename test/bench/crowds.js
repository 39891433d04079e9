// Crowd streams against the same work in SimPy. Each side gets a new process, and is timed with its set-up.
import { assertSameAnswer, figuresOf, median, nanosecondsEach, report } from './measure.js';
import { installPeers, python } from './peers/install.js';

const [AGENTS, UNTIL, PAIRS, TARGET] = [50_000, 20, 3, 10];

installPeers();
for (const name of ['wakes', 'debounced_wakes', 'debounced_alerts', 'debounced_models']) {
  const rounds = Array.from({ length: PAIRS }, () => ({
    ours: figuresOf(process.execPath, 'crowd-workloads.js', name, AGENTS, UNTIL),
    theirs: figuresOf(python, 'peers/crowds_in_simpy.py', name, AGENTS, UNTIL),
  }));
  assertSameAnswer(name, 'SimPy', rounds[0].ours, rounds[0].theirs);
  const speed = median(rounds.map(({ ours, theirs }) => theirs.seconds / ours.seconds));
  const cost = (side) => median(rounds.map((round) => nanosecondsEach(round[side]))).toFixed(0);
  report(
    `${name}: ${speed.toFixed(1)} times the speed of SimPy (at least ${TARGET}); ${cost('ours')} ns against ${cost('theirs')}`,
    speed >= TARGET,
  );
}
