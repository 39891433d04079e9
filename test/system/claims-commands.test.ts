import { expect, test } from 'vitest';
import { execute, MAIN, performative } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';

const source = `import { param, scenario } from 'performative';
import { atLeast, atMost, between, claim, near } from 'performative/claims';
const dial = scenario({ name: 'dial', params: { level: param.real(0) }, until: 1, setup(world, { level }) {
  if (level > 100) throw new Error('off the scale');
  const readings = world.channel('readings');
  world.record('reading', readings);
  readings.next(world.random('dial').normal(level, 0.01));
} });
const reads = { scenario: dial, given: { level: between(-5, 5) }, measure: (result) => result.last('reading') };
export default [
  claim({ ...reads, name: 'true', expect: ({ level }) => near(level, { within: 0.1 }) }),
  claim({ ...reads, name: 'false', expect: atMost(2.5) }),
  claim({ ...reads, name: 'known to be false', expect: atMost(2.5), expected: 'refuted' }),
  claim({ ...reads, name: 'edge', expect: ({ level }) => atLeast(level), replicates: 16 }),
  claim({ ...reads, name: 'crash', given: { level: between(101, 102) }, expect: atLeast(0) }),
  claim({ ...reads, name: "an experiment's", measure: undefined, expect: atMost(2.5),
    experiment: async (_, { run }) => (await run()).last('reading') }),
];`;

const SETTLES = 'retraining settles at mean / (1 - sensitivity)';

const folder = () => folderWith({ 'my claims.ts': source });

function checked(name, cwd = folder()) {
  const { status, stdout } = performative(['check', 'my claims.ts', '--claim', name, '--json'], cwd);
  return { status, ...JSON.parse(stdout).claims[0] };
}

const inShell = (command, cwd) =>
  JSON.parse(
    execute(
      'sh',
      ['-c', `performative() { "$0" "$MAIN" "$@"; }; MAIN=$1; ${command} --json`, process.execPath, MAIN],
      cwd,
    ).stdout,
  );

test.each([
  ['true', 'holds', 0],
  ['false', 'refuted', 1],
  ['known', 'refuted', 0],
  ['edge', 'inconclusive', 3],
  ['crash', 'inconclusive', 1],
])('checking the claim "%s" says %s and exits with %i', (name, verdict, status) => {
  expect(checked(name)).toMatchObject({ verdict, status });
});

test("a counterexample's command replays its run", () => {
  const cwd = folder();
  const { params, seed, replay, measured } = checked('false', cwd).counterexample;
  const result = inShell(replay, cwd);
  expect(result).toMatchObject({ params, seed });
  expect(result.summary.reading).toBeCloseTo(measured.value, 1);
});

test("an experiment's command repeats its case", () => {
  const cwd = folder();
  const { counterexample } = checked('experiment', cwd);
  expect(inShell(counterexample.replay, cwd).claims).toMatchObject([{ cases: 1, counterexample }]);
});

test("a built-in scenario's claims are found by its name", () => {
  const { status, stdout } = performative([
    'check',
    'mean-estimation',
    '--quick',
    '--claim',
    'even if nobody notices the model',
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/refuted, as it should be.*replay +npx performative run mean-estimation /s);
});

test('threads change nothing in a report', () => {
  const [alone, shared] = ['1', '2'].map(
    (workers) =>
      performative(['check', 'mean-estimation', '--claim', SETTLES, '--cases', '1', '--json', '--workers', workers])
        .stdout,
  );
  expect(JSON.parse(shared).claims[0].verdict).toBe('holds');
  expect(shared).toBe(alone);
});

test('threshold finds where a claim flips', () => {
  const args = ['threshold', 'my claims.ts', '--claim', 'false', '--vary', 'level=0:7', '--json'];
  const { flip, holds } = JSON.parse(performative(args, folder()).stdout);
  expect([holds, flip.low < 2.5, flip.high > 2.5, flip.high - flip.low < 0.2]).toEqual(['below', true, true, true]);
});

test.each([
  ['check mean-estimation --claim zzz', 'Unknown claim'],
  ['check mean-estimation --cases 0', '--cases'],
  ['check fixtures/scenarios/poll-watchers.ts', 'has no claims'],
  ['threshold mean-estimation --vary sensitivity=1', 'name=low:high'],
  ['threshold mean-estimation --vary sensitivty=0:2', 'Did you mean "sensitivity"'],
])('%s is refused', (command, message) => {
  expect(performative(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
