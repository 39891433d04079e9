import { measure, median, nanosecondsEach, report } from './measure.js';
import { workloads } from './workloads.js';

const PAIRS = 7;

for (const name of Object.keys(workloads)) {
  // Alternating the two keeps a slow spell of the machine out of their ratio.
  const pairs = Array.from({ length: PAIRS }, () => ({
    ours: measure('performative', name, 100_000),
    loop: measure('loop', name, 100_000),
  }));
  const [{ ours, loop }] = pairs;
  if (!(Math.abs(ours.answer - loop.answer) < 0.02)) {
    throw new Error(`${name}: the scenario ends at ${ours.answer} but the loop at ${loop.answer}.`);
  }
  const ratio = median(pairs.map((pair) => pair.ours.seconds / pair.loop.seconds));
  const cost = (side) => `${median(pairs.map((pair) => nanosecondsEach(pair[side]))).toFixed(0)} ns`;
  report(
    `${name}: ${ratio.toFixed(2)} times the loop's CPU time (at most 2); ${cost('ours')} against ${cost('loop')}`,
    ratio <= 2,
  );
}

for (const name of Object.keys(workloads)) {
  const { megabytes } = measure('performative', name, 1_000_000);
  report(`${name}: a million agents peak at ${megabytes.toFixed(0)} MB (under 600)`, megabytes < 600);
}
