// Runs one contender on one workload and prints its figures. Each gets a new process, as a user's run would.
import { cpuTimed } from './measure.js';
import { eventsOf, workloads } from './workloads.js';

const [contender, name, agents, repeats = 1] = process.argv.slice(2);
const workload = workloads[name];
const params = { ...workload.params, [workload.size]: Number(agents) };

async function ours(scenario) {
  const { run } = await import('performative');
  const result = run(scenario, { params, until: workload.until });
  return { answer: result.last(workload.answer), events: eventsOf(workload, result), seconds: result.stats.cpuSeconds };
}

function timed(module) {
  const { outcome, seconds } = cpuTimed(module[workload.scenario](params, workload.until));
  return { ...outcome, seconds };
}

const contenders = {
  performative: async () => ours((await import('performative/scenarios'))[workload.scenario]),
  pipelines: async () => ours((await import('./pipelines.js')).default),
  loop: async () => timed(await import('./loops.js')),
  agentscript: async () => timed(await import('./peers/agentscript.js')),
};

const runs = [];
while (runs.length < Number(repeats)) runs.push(await contenders[contender]());
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ ...runs.at(-1), firstSeconds: runs[0].seconds, megabytes }));
