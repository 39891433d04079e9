// Asks for far too many agents, and then runs as many as the refusal offers. This takes minutes and gigabytes.
import { execFileSync, spawnSync } from 'node:child_process';
import { getHeapStatistics } from 'node:v8';
import { command } from './command.js';
import { nanosecondsEach } from './measure.js';
import { eventsOf, workloads } from './workloads.js';

const heap = (getHeapStatistics().heap_size_limit / 1e9).toFixed(1);

for (const [name, { size }] of Object.entries(workloads)) {
  const running = (agents) => [command, 'run', name, '--set', `${size}=${agents}`, '--until', '2', '--json'];
  const [, most] = /room for ([\d,]+)/.exec(spawnSync(process.execPath, running(1e9)).stderr);
  const result = JSON.parse(execFileSync(process.execPath, running(most.replaceAll(',', ''))));
  const cost = nanosecondsEach({ seconds: result.stats.cpuSeconds, events: eventsOf(workloads[name], result) }).toFixed(
    0,
  );
  console.log(`        ${name}: ${most} ${size} run in a heap of ${heap} GB, at ${cost} ns a reaction`);
}
