import { assertSameAnswer, measure, median, nanosecondsEach, report } from './measure.js';
import { workloads } from './workloads.js';

const PAIRS = 7;

for (const name of Object.keys(workloads)) {
  // Alternating keeps a slow spell of the machine out of the ratios. The loop is fastest on its first run.
  const rounds = Array.from({ length: PAIRS }, () => ({
    loop: measure('loop', name, 100_000),
    ours: measure('performative', name, 100_000, 3),
  }));
  assertSameAnswer(name, 'the loop', rounds[0].ours, rounds[0].loop);
  const cost = (side) => median(rounds.map((round) => nanosecondsEach(round[side]))).toFixed(0);
  const ratio = (field) => median(rounds.map((round) => round.ours[field] / round.loop.seconds));
  const against = (field) => `${ratio(field).toFixed(2)} times the loop's CPU time (at most 2)`;
  report(`${name}, first run in a process: ${against('firstSeconds')}`, ratio('firstSeconds') <= 2);
  report(
    `${name}, third run: ${against('seconds')}; ${cost('ours')} ns against ${cost('loop')}`,
    ratio('seconds') <= 2,
  );
}

for (const name of Object.keys(workloads)) {
  const { megabytes } = measure('performative', name, 1_000_000);
  report(`${name}: a million agents peak at ${megabytes.toFixed(0)} MB (under 600)`, megabytes < 600);
}
