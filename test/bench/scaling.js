import { assertSameAnswer, measure, nanosecondsEach } from './measure.js';
import { workloads } from './workloads.js';

for (const name of Object.keys(workloads)) {
  const [small, medium, large] = [1e4, 1e5, 1e6].map((agents) =>
    measure('performative', name, agents, agents < 1e6 ? 3 : 1),
  );
  const costs = [small, medium, large].map((figures) => nanosecondsEach(figures).toFixed(0)).join(', ');
  const bytes = (large.megabytes - measure('performative', name, 1e5).megabytes) / 0.9;
  console.log(
    `        ${name}: ${costs} ns at 10,000, 100,000 and 1,000,000 agents; ${bytes.toFixed(0)} bytes an agent`,
  );
}

const [crowd, pipelines] = ['performative', 'pipelines'].map((style) => measure(style, 'watch-time', 100_000));
assertSameAnswer('watch-time', 'pipelines', crowd, pipelines);
const times = (field) => (pipelines[field] / crowd[field]).toFixed(1);
console.log(
  `        a pipeline for each agent takes ${times('seconds')} times the time and ${times('megabytes')} times the memory`,
);
