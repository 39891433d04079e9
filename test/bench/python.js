// What crossing to Python adds to a round, with a fit that does nothing. The yardstick is the same round with the same
// fit as a platform's own learner in TypeScript. Time is CPU time of both processes, so other load matters little.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copy, platform, scenario, start } from 'performative';
import { loadLearner } from 'performative/node';
import { median, report } from './measure.js';

const [SAMPLES, WARM_UP, ROUNDS, PAIRS, TARGET] = [10_000, 20, 50, 5, 5];

const folder = mkdtempSync(join(tmpdir(), 'performative-bench-'));
const file = join(folder, 'idle.py');
writeFileSync(file, 'import time\ndef fit(samples, previous):\n    return [1000 * time.process_time()]\n');
const python = await loadLearner(file).finally(() => rmSync(folder, { recursive: true }));

/** Like any learner that fits to a whole round, it must keep the samples until then. */
function local() {
  let samples = [];
  return {
    observe: (sample) => void samples.push(copy(sample)),
    update() {
      samples = [];
      return [0];
    },
  };
}

const ignoring = () => ({ observe() {}, update: () => [0] });

/** Milliseconds a round: of CPU time in Node and in Python, and on the wall clock. */
function cost(learner, makeSample) {
  const sending = scenario({
    name: 'sending',
    until: WARM_UP + ROUNDS,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('data')];
      const people = world.population('people', SAMPLES, (random) => ({ sample: makeSample(random) }));
      people.on(models, ({ sample }) => data.next(sample));
      platform(world, { models, data, learner, start: [0], train: () => [0], loss: () => 0 });
    },
  });
  const simulation = start(sending);
  const clocksAt = (time) => {
    const result = simulation.advance(time).result();
    return [1000 * result.stats.cpuSeconds, result.last('model'), performance.now()];
  };
  const [before, after] = [WARM_UP, WARM_UP + ROUNDS].map(clocksAt);
  return after.map((clock, index) => (clock - before[index]) / ROUNDS);
}

const example = (width) => (random) => ({ features: random.normals(width), label: random.index(2) });
const shapes = {
  numbers: (random) => random.normal(),
  'examples of 5 features': example(5),
  'examples of 20 features': example(20),
};

for (const [name, makeSample] of Object.entries(shapes)) {
  const rounds = Array.from({ length: PAIRS }, () =>
    [python, local, ignoring].map((learner) => cost(learner, makeSample)),
  );
  const [node, inPython, wall] = [0, 1, 2].map((clock) =>
    median(rounds.map(([far, near]) => far[clock] - near[clock])),
  );
  const keeping = median(rounds.map(([, near, none]) => near[0] - none[0]));
  const ms = (time) => `${time.toFixed(1)} ms`;
  report(
    `python: 10,000 ${name} add ${ms(node + inPython)} of CPU to a round (under ${TARGET}): ${ms(node)} in Node, ` +
      `${ms(inPython)} in Python; ${ms(wall)} on the wall clock. Keeping them takes ${ms(keeping)} in either language`,
    node + inPython < TARGET,
  );
}
