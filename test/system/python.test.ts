// Needs scikit-learn, in the interpreter that PERFORMATIVE_PYTHON names.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { param, platform, run, scenario, start } from 'performative';
import { tournament } from 'performative/analysis';
import { loadLearner, loadScenario } from 'performative/node';
import { credit } from 'performative/scenarios';
import { withPool } from 'performative/sweep';
import { expect, onTestFinished, test, vi } from 'vitest';
import { execute, performative } from '../cli/performative.ts';
import { fixture, folderWith, writeFiles } from '../folder.ts';
import { csv, read } from '../sweep/helpers.ts';
import { readPage, stepsOf } from './pages.ts';
import { launch, startRedis, succeeds, until } from './sweeping.ts';

const MANUAL = Object.fromEntries(
  stepsOf(readPage('docs/python.md')).flatMap((step) => ('file' in step ? [[step.file, step.source]] : [])),
);

const MEAN = 'def fit(samples, previous):\n    return [sum(samples) / len(samples)]\n';

const learnerOf = (source: string, others = {}) =>
  loadLearner(join(folderWith({ 'mine.py': source, ...others }), 'mine.py'));

/** Sends these samples every round, and collects each model that is learnt. */
function exchange(learner, samples: unknown[] = [1], seed = 1) {
  const learnt = [];
  const sending = scenario({
    name: 'sending',
    params: { learner: param.learner() },
    until: 2,
    setup(world, { learner }) {
      const [models, data] = [world.channel('models'), world.channel('data')];
      models.subscribe((model) => {
        if (model !== null) learnt.push(model);
        for (const sample of samples) data.next(sample);
      });
      platform(world, { models, data, learner, start: null, loss: () => 0 });
    },
  });
  return { learnt, simulation: start(sending, { params: { learner }, seed }) };
}

function modelsOf(...inputs: Parameters<typeof exchange>) {
  const { learnt, simulation } = exchange(...inputs);
  simulation.advance();
  return learnt;
}

function json(command: string, folder: string) {
  const { status, stdout, stderr } = performative(`${command} --json`, folder);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("scikit-learn's logistic regression agrees with ours in every round of `credit`", async () => {
  const learner = await learnerOf(MANUAL['logistic.py']);
  const [theirs, ours] = [{ learner }, {}].map((params) => run(credit, { params }).series.model.values.flat());
  const gaps = ours.map((weight, index) => Math.abs(weight - theirs[index]));
  expect(Math.max(...gaps)).toBeLessThan(1e-4);
  expect(Math.max(...gaps)).toBeGreaterThan(0);
});

test('agents game a random forest, and a tournament passes it between threads', async () => {
  const folder = folderWith(MANUAL);
  const [padding, learner] = [
    await loadScenario(join(folder, 'padding.ts')),
    await loadLearner(join(folder, 'forest.py')),
  ];
  const [honest, gamed] = [0, 1.5].map((size) => run(padding, { params: { learner, padding: size }, until: 2 }));
  // The best possible error without padding is Φ(−√5 / 2) = 0.13.
  expect(honest.last('error')).toBeLessThan(0.16);
  expect(honest.last('padders')).toBe(0);
  expect(gamed.last('padders')).toBeGreaterThan(0.1);
  expect(gamed.last('error')).toBeGreaterThan(honest.last('error') + 0.05);

  const options = { learners: [learner, 'retrain'], until: 2, replicates: 2, wait: 0 };
  const onNotice = vi.fn();
  const onThreads = await withPool({ workers: 2, startAfter: 0, onNotice }, (runner) =>
    tournament(padding, { ...options, runner }),
  );
  expect(onThreads).toEqual(await tournament(padding, options));
  expect(onThreads.standings).toHaveLength(1);
  expect(onNotice).not.toHaveBeenCalled();
});

test('samples of any shape come back unchanged', async () => {
  const learner = await learnerOf('def fit(samples, previous):\n    return {"samples": samples}');
  const many = Array.from({ length: 50_000 }, (_, index) => ({ features: [index / 7, -index], label: index % 2 }));
  for (const samples of [
    many,
    [Number.NaN, Infinity, 5e-324, 2 ** 53, -(2 ** 31)],
    [
      { a: { b: [1, 2] }, c: 'é\n@reply 0 {}' },
      { a: { b: [3, 0.1] }, c: 'NaN' },
    ],
    [[1], [1, 2], [], [[-Infinity]]],
    [{ a: 1 }, { b: 1 }, { a: 1, b: 2 }, {}],
    [{ a: 1 }, { a: null }, { a: true }, { a: Number.NaN }],
    [{ 0: 1 }, [1]],
    [[], []],
    [{}, {}],
  ]) {
    expect(JSON.stringify(modelsOf(learner, samples)[0].samples)).toBe(JSON.stringify(samples));
    if (samples !== many) expect(modelsOf(learner, samples)[0]).toEqual({ samples });
  }
  expect(modelsOf(learner, [Float32Array.of(0.5, 1)])[0]).toEqual({ samples: [[0.5, 1]] });
});

test("whole numbers arrive as int, and NumPy's values may be returned", async () => {
  const learner = await learnerOf(`import numpy as np
def fit(samples, previous):
    return {"types": [type(x).__name__ for x in samples[0].values()], np.int64(3): np.array([[np.inf, 1]]), "on": np.True_}`);
  expect(modelsOf(learner, [{ a: 1, b: 0.5 }])[0]).toEqual({ types: ['int', 'float'], 3: [[Infinity, 1]], on: true });
});

test("a package of the user's finds its data files", async () => {
  const learner = await learnerOf(
    `import importlib.resources, pkgutil
def fit(samples, previous):
    return [int(pkgutil.get_data("tables", "n.txt")), int(importlib.resources.files("tables").joinpath("n.txt").read_text())]`,
    { 'tables/__init__.py': '', 'tables/n.txt': '7' },
  );
  expect(modelsOf(learner)[0]).toEqual([7, 7]);
});

test('an import that is never reached may exit, and PYTHONSAFEPATH may be set', async () => {
  vi.stubEnv('PYTHONSAFEPATH', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const learner = await learnerOf(`${MEAN}def unused():\n    import script`, { 'script.py': 'raise SystemExit(3)' });
  expect(modelsOf(learner, [1, 3])[0]).toEqual([2]);
});

test('variables last for one run, even when runs take turns', async () => {
  const learner = await learnerOf(
    `import helper
from folder import part
calls = []
def fit(samples, previous, seen=[]):
    import late
    lists = [calls, seen, helper.calls, part.calls, late.calls]
    for one in lists: one.append(1)
    return {"counts": [len(one) for one in lists]}`,
    { 'helper.py': 'calls = []', 'late.py': 'calls = []', 'folder/part.py': 'calls = []' },
  );
  const runs = [exchange(learner), exchange(learner)];
  for (const time of [1, 2]) for (const { simulation } of runs) simulation.advance(time);
  const expected = [1, 2].map((count) => ({ counts: Array(5).fill(count) }));
  expect([...runs.map(({ learnt }) => learnt), modelsOf(learner)]).toEqual([expected, expected, expected]);

  const crowded = Array.from({ length: 33 }, () => exchange(learner).simulation.advance(1));
  expect(() => crowded[0].advance()).toThrow("this run's variables are lost");
});

test('every draw follows the seed, in any process', async () => {
  const source = `import random
early = random.Random()
def fit(samples, previous):
    import numpy as np
    from sklearn.utils import check_random_state
    draws = [early.random(), random.random(), np.random.rand(), np.random.default_rng().random(), check_random_state(None).rand()]
    return {"draws": draws, "order": list(set("abcdefgh"))}`;
  const [one, other] = [await learnerOf(source), await learnerOf(source)];
  const [first, reseeded, again] = [1, 2, 1].map((seed) => modelsOf(one, [1], seed));
  expect([again, modelsOf(other)]).toEqual([first, first]);
  expect(new Set([...first, ...reseeded].flatMap(({ draws }) => draws)).size).toBe(20);
});

test('an estimator is kept as it was fitted, and answers by its other methods too', async () => {
  const learner = await learnerOf(`import random
class Counter:
    fits = 0
    def predict(self, rows): return [self.times(row) for row in rows]
    def noise(self, rows): return [random.random() for row in rows]
    def short(self, rows): return rows[1:]
def fit(samples, previous):
    model = previous or Counter()
    fits = model.fits = model.fits + 1
    model.times = lambda row: fits * row
    return model`);
  const [first, second] = modelsOf(learner);
  expect([second.predict([1, 2]), first.predict([1, 2]), first.predict([])]).toEqual([[2, 4], [1, 2], []]);
  const [a, b, c] = [1, 2, 1].map((row) => first.call('noise', [row])[0]);
  expect([a === b, a === c]).toEqual([false, true]);
  expect(() => first.call('short', [1, 2])).toThrow('gave 1 predictions for 2 rows');
  expect(() => first.call('absent', [1])).toThrow("no attribute 'absent'");
});

test('prints go to standard error, and input is empty', () => {
  const folder = folderWith({
    'loud.py': `import os, sys
print("loading", end="")
def fit(samples, previous):
    print('@reply 0 {"model": [1]}')
    os.system("echo from a child")
    return [7 + len(sys.stdin.read())]`,
  });
  const { stdout, stderr } = performative('run mean-estimation --set learner=loud.py --until 1 --json', folder);
  expect(JSON.parse(stdout).summary.model).toEqual([7]);
  expect(stderr).toMatch(/loading.*@reply.*from a child/s);
});

test.each([
  ['def fit(:', 2, /while loading: SyntaxError.*File "mine.py", line 1/s],
  ['import absent', 2, /No module named 'absent'. Install it for .*PERFORMATIVE_PYTHON/],
  ['def train(): pass', 2, /defines no function fit\(samples, previous\)/],
  ['def fit(samples): pass', 1, /takes 1 positional argument but 2 were given/],
  ['def fit(a, b):\n  1 / 0', 1, /at time 1.*ZeroDivisionError.*\nTraceback.*\n {2}File "mine.py", line 2, in fit\n/],
  ['def fit(a, b): raise SystemExit(4)', 1, /SystemExit: 4/],
  ['def fit(a, b): return {1, 2}', 1, /a set is not plain data/],
  ['import os\ndef fit(a, b): os.abort()', 1, /was killed by SIGABRT while fitting/],
])('%j is a clear error', (source, expected, message) => {
  const { status, stderr } = performative(
    'run mean-estimation --set learner=mine.py',
    folderWith({ 'mine.py': source }),
  );
  expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
});

function setEnv(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('a missing interpreter is named, with the remedy', async () => {
  setEnv('PERFORMATIVE_PYTHON', join(folderWith(), 'python'));
  await expect(learnerOf(MEAN)).rejects.toThrow(
    /Cannot start ".*python" for mine.py \(ENOENT\). Set PERFORMATIVE_PYTHON/,
  );
});

test('a hang fails its run, and the next run gets a new process', async () => {
  setEnv('PERFORMATIVE_LEARNER_SECONDS', '3');
  const learner = await learnerOf(`import time\n${MEAN.replace('\n', '\n    time.sleep(samples[0])\n')}`);
  expect(() => modelsOf(learner, [1000])).toThrow(/stopped after 3 s of fitting.*PERFORMATIVE_LEARNER_SECONDS/);
  expect(modelsOf(learner, [0])).toEqual([[0], [0]]);
});

function isRunning(pid: string) {
  const state = execute('ps', ['-o', 'stat=', '-p', pid], '.').stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

test.each([
  ['run', 'return [1]', undefined],
  ['run', 'sum(range(10**13))', 'SIGINT'],
  ['run', 'sum(range(10**13))', 'SIGKILL'],
  ['sweep --workers 1 --out out', 'sum(range(10**13))', 'SIGKILL'],
  ['sweep --workers 1 --out out --time-limit 3', 'time.sleep(1000)', undefined],
] as const)('no process outlives `%s` with `%s` and %s', async (command, ending, signal) => {
  const folder = folderWith({
    'stuck.py': `import os, subprocess, time
def fit(samples, previous):
    with open("part", "w") as file: print(os.getpid(), subprocess.Popen(["sleep", "1000"]).pid, end="", file=file)
    os.rename("part", "pids")
    ${ending}`,
  });
  const launched = launch(`${command} mean-estimation --set learner=stuck.py --until 1`, folder);
  await until(() => existsSync(join(folder, 'pids')));
  await (signal ? launched.kill(signal) : launched.ended);
  expect(read(folder, 'pids').split(' ').map(isRunning)).toEqual([false, false]);
});

test('a replay and a sweep notice a change to a module that the file imports', () => {
  const folder = folderWith({
    'mine.py': 'def fit(samples, previous):\n    from helper import size\n    return [size]',
    'helper.py': 'size = 1',
  });
  const sweep = 'sweep mean-estimation --set learner=mine.py --until 1 --workers 1 --out out';
  json('run mean-estimation --set learner=mine.py --until 1 --out saved.json', folder);
  json(sweep, folder);
  const saved = JSON.parse(read(folder, 'saved.json'));
  expect(json('replay saved.json', folder).matches).toBe(true);
  saved.provenance.software.learner = 'Python 2.7';
  writeFiles(folder, { 'helper.py': 'size = 2', 'saved.json': JSON.stringify(saved) });
  expect(performative('replay saved.json', folder).stdout).toMatch(
    /The file given as learner has changed.*ran on Python 2.7, and now runs on Python 3/s,
  );
  expect(performative(sweep, folder).stderr).toContain('the file given as learner differs');
});

test('a sweep gives the same table on threads and on a queue', async () => {
  const source = `import random\nseen = []\ndef fit(samples, previous):
    seen.extend(samples)\n    return [sum(seen) / len(seen) + random.random()]`;
  const [folder, redis] = [folderWith({ 'mine.py': source }), await startRedis()];
  const sweep = 'sweep mean-estimation --set learner=mine.py --until 3 --replicates 6';
  await succeeds(launch(`${sweep} --workers 2 --out threads`, folder));
  const queued = launch(`${sweep} --queue ${redis.url} --out queue`, folder);
  const serve = (text: string) =>
    launch(`worker mean-estimation --queue ${redis.url} --workers 1 --file copy.py`, folderWith({ 'copy.py': text }));
  const stale = serve(MEAN);
  await queued.says('--file mine.py');
  await stale.kill('SIGTERM');
  serve(source);
  await succeeds(queued);
  expect(read(folder, 'queue/results.csv')).toBe(read(folder, 'threads/results.csv'));
  const { seed, digest } = csv(folder, 'queue/results.csv')[5];
  expect(json(`run mean-estimation --set learner=mine.py --until 3 --seed ${seed}`, folder).digest).toBe(digest);
});

test('`analyze` tells where a Python learner ends from the stable point', () => {
  const folder = folderWith({
    'reports.ts': fixture('scenarios/anchored-reports.ts').replace('5_000', '200'),
    'high.py': MEAN.replace(']', ' + 1]'),
  });
  const { stable, learner } = json('analyze reports.ts --set learner=high.py --workers 2', folder);
  // Reports average 1 + θ / 2.
  expect(stable[0].model[0]).toBeCloseTo(2, 0);
  expect(learner).toMatchObject({ model: [expect.closeTo(4, 0)], at: 'elsewhere' });
});

test('`check` tells a right learner from a wrong one', () => {
  const folder = folderWith({
    'right.py': MEAN,
    'wrong.py': MEAN.replace(']', ' + 1]'),
    'claims.ts': `import { run } from 'performative';
      import { claim, near } from 'performative/claims';
      import { loadLearner } from 'performative/node';
      import { meanEstimation as scenario } from 'performative/scenarios';
      const about = async (name) => claim({
        name, scenario, until: 2, params: { learner: await loadLearner(name) }, exact: true, replicates: 3,
        measure: (result) => result.last('model') - run(scenario, { seed: result.seed, until: 2, params: { ...result.params, learner: 'retrain' } }).last('model'),
        expect: near(0, { within: 1e-9 }),
      });
      export const claims = [await about('right.py'), await about('wrong.py')];`,
  });
  const { stdout, stderr } = performative('check claims.ts --quick --cases 2 --workers 2 --json', folder);
  expect(stdout, stderr).not.toBe('');
  const { claims } = JSON.parse(stdout);
  expect(claims.map(({ verdict }) => verdict)).toEqual(['holds', 'refuted']);
  expect(claims[1].counterexample.replay).toContain('--set learner=wrong.py');
});
