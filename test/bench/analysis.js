// `analyze` on every built-in scenario at its defaults: the processor time of the whole command, on one thread.
import { spawnSync } from 'node:child_process';
import { command } from './command.js';
import { median, report } from './measure.js';

const printsTime = 'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.cpuUsage())))';
const performative = (...args) =>
  spawnSync(process.execPath, ['--import', printsTime, command, ...args, '--json'], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });

const names =
  process.env.SCENARIOS?.split(',') ?? JSON.parse(performative('list').stdout).scenarios.map(({ name }) => name);
const times = [];
for (const name of names) {
  const { status, stdout, stderr } = performative('analyze', name, '--workers', '1');
  if (stderr.includes('no learning problem')) continue;
  if (status !== 0) {
    report(`${name}: ${stderr}`, false);
    continue;
  }
  const { user, system } = JSON.parse(stderr.trim().split('\n').at(-1));
  times.push((user + system) / 1e6);
  console.log(`${name.padEnd(18)} ${times.at(-1).toFixed(1).padStart(5)} s  ${JSON.parse(stdout).conclusion[0]}`);
}
report(
  `analyze takes a median of ${median(times).toFixed(1)} s over ${times.length} scenarios (under 5)`,
  median(times) < 5,
);
report(`and ${Math.max(...times).toFixed(1)} s at most (30)`, Math.max(...times) <= 30);
