// Runs one contender on one workload and prints its figures. Each gets a new process, as a user's run would.
import { workloads } from './workloads.js';

const [contender, name, agents, repeats = 1] = process.argv.slice(2);
const workload = workloads[name];
const params = { ...workload.params, [workload.size]: Number(agents) };

const contenders = {
  async performative() {
    const { run } = await import('performative');
    const scenarios = await import('performative/scenarios');
    const result = run(scenarios[workload.scenario], { params, until: workload.until });
    return { answer: result.last(workload.answer), events: result.stats.reactions, seconds: result.stats.cpuSeconds };
  },
  async loop() {
    const loops = await import('./loops.js');
    const timed = loops[`${workload.scenario}Loop`](params, workload.until);
    const before = process.cpuUsage();
    const outcome = timed();
    const { user, system } = process.cpuUsage(before);
    return { ...outcome, seconds: (user + system) / 1e6 };
  },
};

const runs = [];
while (runs.length < Number(repeats)) runs.push(await contenders[contender]());
console.log(
  JSON.stringify({
    ...runs.at(-1),
    firstSeconds: runs[0].seconds,
    megabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
  }),
);
