// What each command costs from start to exit, in wall time. ONLY=sweep runs the rows that hold that text.
// `worker` needs a Redis and is left out; `explore` is timed by its export.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from 'performative';
import { readResult } from 'performative/node';
import { meanEstimation } from 'performative/scenarios';
import { openSweep } from 'performative/sweep';
import { command, inProject, wallSeconds } from './command.js';
import { median, printHeader, printRow, report } from './measure.js';

const only = new RegExp(process.env.ONLY ?? '');
const folder = mkdtempSync(join(tmpdir(), 'performative-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

let outputs = 0;
const fresh = () => `output-${outputs++}`;
const performative = (line) =>
  execFileSync(process.execPath, [command, ...line.split(' ')], { cwd: folder, stdio: 'pipe', maxBuffer: Infinity });

const userFile = inProject('fixtures/scenarios/poll-watchers.ts');
const crowd = (times) => `mean-estimation --set people=${100 * times}`;
const grid = (times) => `sweep ${crowd(1)} --vary sensitivity=0:0.9:10 --replicates ${2 * times}`;
const ranges = '--until 5 --vary sensitivity=0:0.9 --vary mean=0:10';

/** Runs a command that the timed one needs, and gives the path of its output. */
function made(line, extension = '') {
  const path = fresh() + extension;
  performative(`${line} --out ${path}`);
  return path;
}

/** Each gives a command line for an input `times` the small one. A row with `once` has only one size. */
const COMMANDS = {
  list: { once: true, aim: 0.3, line: () => 'list' },
  describe: { once: true, line: () => 'describe mean-estimation' },
  new: { once: true, line: () => `new ${fresh()}` },
  explore: { once: true, line: () => `explore mean-estimation --export ${fresh()}` },
  run: { line: (times) => `run ${crowd(10 * times)}` },
  'run FILE': { aim: 0.7, line: (times) => `run ${userFile} --set voters=${100 * times ** 2}` },
  'run --out FILE.html': { line: (times) => `run ${crowd(1)} --until ${30 * times ** 2} --out ${fresh()}.html` },
  replay: { line: (times) => `replay ${made(`run ${crowd(10 * times)}`, '.json')}` },
  compare: { line: (times) => `compare ${crowd(times)} --change sensitivity=0` },
  check: { line: (times) => `check biased-coin --claim fair ${times > 1 ? '--cases 5' : '--quick'}` },
  threshold: {
    line: (times) => `threshold ${crowd(times)} --vary sensitivity=0.5:1.4 --resolution 0.2 --replicates 16`,
  },
  analyze: { line: (times) => `analyze ${crowd(times)} --samples ${200 * times}` },
  tournament: { line: (times) => `tournament ${crowd(times)} --learners retrain,gradient,two-stage` },
  sobol: { line: (times) => `sobol ${crowd(1)} ${ranges} --measure model --samples ${64 * times}` },
  optimize: { line: (times) => `optimize ${crowd(times)} ${ranges} --maximize model` },
  calibrate: {
    line: (times) =>
      `calibrate ${crowd(times)} --observed ${made(`run ${crowd(times)} --until 10`, '.csv')} --fit sensitivity=0:0.9`,
  },
  sweep: { line: (times) => `${grid(times ** 2)} --out ${fresh()}` },
  merge: {
    line: (times) =>
      `merge ${[1, 2].map((part) => made(`${grid(times ** 2)} --until 1 --shard ${part}/2`)).join(' ')} --out ${fresh()}`,
  },
};

const LARGER = 10;
const [MOST_REPEATS, ENOUGH_SECONDS] = [5, 1];

async function secondsOf(work) {
  const before = performance.now();
  await work();
  return (performance.now() - before) / 1000;
}

/** The median time of some repeats. `prepare` is not timed, and gives the work. */
async function typicalSeconds(prepare) {
  const times = [];
  for (const began = performance.now(); times.length < MOST_REPEATS; ) {
    times.push(await secondsOf(prepare()));
    if (performance.now() - began > 1000 * ENOUGH_SECONDS) break;
  }
  return median(times);
}

const commandSeconds = (lineOf) =>
  typicalSeconds(() => {
    const line = lineOf();
    return () => performative(line);
  });

const chosen = (rows) => Object.entries(rows).filter(([name]) => only.test(name));
const verdicts = [];

const bare = wallSeconds('--eval', '');
printHeader(['Command', 'Small input', `÷ bare Node (${bare.toFixed(2)} s)`, 'Larger input', '÷ small']);
for (const [name, { once, aim, line }] of chosen(COMMANDS)) {
  const small = await commandSeconds(() => line(1));
  const large = once ? undefined : await commandSeconds(() => line(LARGER));
  const growth = large ? [`${large.toFixed(2)} s`, (large / small).toFixed(1)] : ['', ''];
  printRow([`\`${name}\``, `${small.toFixed(2)} s`, (small / bare).toFixed(1), ...growth]);
  if (aim) verdicts.push([`${name} takes ${small.toFixed(2)} s (at most ${aim})`, small <= aim]);
}

/** Each makes something of `size` rounds or runs, and gives the work of making it and of reading all of it. */
const READINGS = {
  '`result.at`, at every round'(size) {
    const make = () => run(meanEstimation, { params: { people: 10 }, until: 10 * size });
    const result = make();
    return [make, () => result.series.model.times.map((time) => result.at(time, 'model'))];
  },
  '`readResult`'(size) {
    const line = `run mean-estimation --set people=10 --until ${10 * size}`;
    const path = join(folder, made(line, '.json'));
    return [() => performative(line), () => readResult(path)];
  },
  '`openSweep`, with all rows and points'(size) {
    let path;
    const make = () => {
      path = join(folder, made(`${grid(size / 20)} --until 1`));
    };
    async function read() {
      const stored = await openSweep(path);
      for (const items of [stored.rows(), stored.points()]) Array.from(items);
      stored.close();
    }
    return [make, read];
  },
};

const SIZES = [200, 4_000];
printHeader(['Reading ÷ making', 'Small', `${SIZES[1] / SIZES[0]} times as large`]);
for (const [name, prepare] of chosen(READINGS)) {
  const ratios = [];
  for (const size of SIZES) {
    const [make, read] = prepare(size);
    const making = await secondsOf(make);
    ratios.push(((await typicalSeconds(() => read)) / making).toFixed(2));
  }
  printRow([name, ...ratios]);
}

for (const people of only.test('two threads') ? [5_000, 20_000] : []) {
  const line = `sweep mean-estimation --set people=${people} --vary sensitivity=0:0.9:10 --replicates 10`;
  const on = (workers) => secondsOf(() => made(`${line} --workers ${workers}`));
  const pairs = [];
  while (pairs.length < 3) pairs.push([await on(1), await on(2)]);
  const [alone, gain] = [median(pairs.map(([one]) => one)), median(pairs.map(([one, two]) => one / two))];
  verdicts.push([
    `two threads gain ${gain.toFixed(2)} times on a sweep of ${alone.toFixed(1)} s (at least 1.7)`,
    gain >= 1.7,
  ]);
}

console.log();
for (const verdict of verdicts) report(...verdict);
