// One measurement for sweep.js. It includes starting the threads and writing the tables.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { run } from 'performative';
import { loadScenario } from 'performative/node';
import { sweep } from 'performative/sweep';

const { runs, workers, out } = JSON.parse(process.argv[2]);
const scenario = await loadScenario(fileURLToPath(new URL('sweep-scenario.js', import.meta.url)));
let hostMegabytes = 0;

/** The threads are in a child process, whose peak Linux keeps. */
function weighChildren() {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ');
  const peaks = children.map((pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024);
  hostMegabytes = Math.max(...peaks);
}

const began = performance.now();
if (workers === 0) for (let seed = 0; seed < runs; seed++) run(scenario, { seed });
else {
  const { ok } = await sweep(scenario, {
    vary: { pull: { low: 0, high: 1, count: 10 } },
    replicates: runs / 10,
    workers,
    out,
    onProgress: (done) => done === runs && weighChildren(),
  });
  if (ok !== runs) throw new Error(`Only ${ok} of ${runs} runs succeeded.`);
}
const seconds = (performance.now() - began) / 1000;
console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024, hostMegabytes }));
