import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';

const ANCHORED = 'fixtures/scenarios/anchored-reports.ts';
const SMALL = 'mean-estimation --set people=50 --replicates 3';

function json(args) {
  const { status, stdout, stderr } = performative(`${args} --json`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("analyze and compare work on a user's file as it stands", () => {
  const two = [expect.closeTo(2, 0.5)];
  expect(json(`analyze ${ANCHORED} --replicates 3`)).toMatchObject({
    format: 1,
    stable: [{ model: two, low: [expect.any(Number)], risk: { value: expect.closeTo(0.5, 1) } }],
    optimal: { model: two },
    sensitivity: { value: expect.closeTo(0.5, 6) },
  });
  expect(json(`compare ${ANCHORED} --change pull=0 --at 20 --replicates 2`)).toMatchObject({
    baseline: { summary: { model: two } },
    changed: { interventions: [{ at: 20, set: { pull: 0 } }] },
    effects: { model: [{ value: expect.closeTo(-1, 1) }] },
  });
});

test('the risk curve is drawn with both points marked', () => {
  const { stdout } = performative('analyze biased-coin --set people=2000 --samples 2000 --replicates 3');
  expect(stdout).toMatch(/^.*\n\nExact retraining settles at .* The least risk found is at /);
  expect(stdout).toMatch(/● stable/);
  expect(stdout).toMatch(/◆ optimal/);
  expect(stdout).toMatch(/stable +0\.1\d+ ± .*attracts/);
});

test('several values of one name are actions to measure power over', () => {
  const actions = `compare ${SMALL} --change mean=11 --change mean=6`;
  expect(json(`${actions} --outcome report --by noticed`)).toMatchObject({
    action: { set: { mean: 6 } },
    power: { value: expect.closeTo(10, 3) },
  });
  expect(performative(`${actions} --outcome report`).stdout).toMatch(/all +10.* mean=6/);
  expect(performative(actions)).toMatchObject({ status: 2, stderr: expect.stringContaining('--outcome') });
});

test.each([
  ['analyze fixtures/scenarios/poll-watchers.ts', /no learning problem/],
  ['analyze biased-coin --replicates 1', /replicates must be from 2/],
  [`compare ${SMALL} --send models=[1`, /must be JSON/],
  [`compare ${SMALL} --change mean=1 --at 3`, /not a lever/],
])('%s is refused', (args, message) => {
  expect(performative(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
