import { run } from 'performative';
import * as scenarios from 'performative/scenarios';
import { cpuSeconds, median, report } from './measure.js';

/** Linear growth is 10. A crowd that no longer fits in the processor's cache costs up to twice that; quadratic is 100. */
const MOST_GROWTH = 25;

for (const scenario of Object.values(scenarios)) {
  // Every scenario declares the size of its population before any other count.
  const [name, { default: size }] = Object.entries(scenario.params).find(([, { kind }]) => kind === 'count');
  const seconds = (agents) => cpuSeconds(() => run(scenario, { params: { [name]: agents } }));
  const first = seconds(size);
  const large = seconds(10 * size);
  const growth = large / median([seconds(size), seconds(size), seconds(size)]);
  report(
    `${scenario.name}: ${first.toFixed(2)} s; ten times the ${name} cost ${growth.toFixed(1)} times as much`,
    growth <= MOST_GROWTH,
  );
}
