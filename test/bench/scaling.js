import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { assertSameAnswer, measure, median, nanosecondsEach, report } from './measure.js';
import { workloads } from './workloads.js';

const path = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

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

function startUpSeconds(...args) {
  const once = () => {
    const before = performance.now();
    execFileSync(process.execPath, args);
    return (performance.now() - before) / 1000;
  };
  return median(Array.from({ length: 9 }, once));
}

const command = path('dist/src/cli/main.js');
const bare = startUpSeconds('--eval', '');
for (const [what, aim, args] of [
  ['list', 0.3, ['list']],
  ["a small user's file", 0.7, ['run', path('fixtures/scenarios/poll-watchers.ts'), '--set', 'voters=100']],
]) {
  const seconds = startUpSeconds(command, ...args);
  report(
    `${what}: ${seconds.toFixed(2)} s (under ${aim}), ${(seconds / bare).toFixed(1)} times bare Node`,
    seconds < aim,
  );
}
