// What a collective of 1% adds to a run, in CPU time.
import { collective, extend, findPlatform, run } from 'performative';
import { credit, meanEstimation } from 'performative/scenarios';
import { median, report } from './measure.js';

const PAIRS = 15;
const TARGET = 1.5;

function cpuTime(scenario, params) {
  return run(scenario, { params, until: 25 }).stats.cpuSeconds;
}

for (const [scenario, crowd, strategy] of [
  [meanEstimation, 'people', (_report, { random }) => random.normal()],
  [credit, 'applicants', ({ features }) => ({ features, label: 0 })],
]) {
  const organized = extend(scenario, {
    name: 'organized',
    setup(world) {
      collective(world, {
        platform: findPlatform(world),
        population: world.findPopulation(crowd),
        members: 0.01,
        strategy,
      });
    },
  });
  const params = { [crowd]: 10_000 };
  const ratio = median(Array.from({ length: PAIRS }, () => cpuTime(organized, params) / cpuTime(scenario, params)));
  report(
    `${scenario.name} takes ${ratio.toFixed(2)} times as long with a collective of 1% (target ${TARGET})`,
    ratio <= TARGET,
  );
}
