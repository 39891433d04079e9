import { param, scenario } from 'performative';
import { atMost, beats, claim, near, oneOf } from 'performative/claims';
import { meanEstimation } from 'performative/scenarios';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { whyTheyDiffer } from '../../src/charts/conclusion.ts';
import { onDrivers } from '../../src/charts/sensitivity.ts';
import { addFile } from '../../src/explorer/worker/catalogue.ts';
import { frame } from '../../src/explorer/worker/frames.ts';
import { endings } from '../../src/explorer/worker/studies/endings.ts';
import { exhibit, judgeExhibit } from '../../src/explorer/worker/studies/exhibit.ts';
import { expectedRisk } from '../../src/explorer/worker/studies/expected-risk.ts';
import { overSeeds } from '../../src/explorer/worker/studies/over-seeds.ts';
import { example } from '../../src/explorer/worker/studies/verdicts.ts';

const growth = scenario({
  name: 'growth',
  params: { factor: param.real(1), size: param.real(1), noise: param.real(0) },
  until: 20,
  setup(world, { factor, size, noise }) {
    const random = world.random('noise');
    const level = () => size * factor ** world.now;
    world.record('level', world.every(1).pipe(map(() => level() + noise * random.normal(0, 1))));
    world.record('copy', world.every(1).pipe(map(level)));
  },
});

const about = { scenario: growth, params: { factor: 2 }, exact: true, replicates: 1, expect: atMost(5) };
const claims = [
  claim({ ...about, name: 'a reading', measure: (result) => result.at(3, 'level') }),
  claim({ ...about, name: 'a size', measure: (result) => Math.abs(result.last('level')) }),
  claim({ ...about, name: 'an extreme', measure: (result) => Math.max(...result.trace('level')) }),
  beats({ name: 'a lead', scenario: growth, against: { params: { size: 3 } }, score: (r) => r.last('level'), by: 1 }),
  claim({
    name: 'listed factors',
    scenario: growth,
    given: { factor: oneOf(0.25, 0.75) },
    measure: (result) => result.last('level'),
    expect: near(0, { within: 0.01 }),
    predicts: 'level',
  }),
];
addFile('studies.ts', { default: growth, meanEstimation, claims });

const quiet = () => undefined;
const caseAt = (index: number) => example({ scenario: 'growth', index });
const panels = (settings: object) => frame({ scenario: 'growth', time: '20', ...settings }).panels;

test('a level is drawn on a series only if the measure is a plain reading of it', () => {
  expect(exhibit(caseAt(0)).overlays).toMatchObject({ level: [{ x: [0, 3], y: [5, 5] }] });
  expect([1, 2].map((index) => exhibit(caseAt(index)).overlays)).toEqual([{}, {}]);
});

test('nothing of a claim is drawn on a run that is not its case', () => {
  expect(exhibit({ ...caseAt(0), 'set.size': '2' })).toMatchObject({ overlays: {}, home: caseAt(0) });
  expect(() => exhibit({ ...caseAt(4), case: '{"size":1}' })).toThrow('does not hold a case of this claim');
});

test('a counterexample says which number was measured', async () => {
  const { sentences } = await judgeExhibit(caseAt(0), quiet);
  expect(sentences).toEqual([
    'The claim expects level at time 3 to be at most 5. This run gives 8. So this case refutes the claim.',
  ]);
});

test('a lost comparison shows the run that won', async () => {
  const { sentences, overlays } = await judgeExhibit(caseAt(3), quiet);
  expect(sentences.join(' ')).toMatch(/at least 1\..* give -2\. So this case refutes.*the run with size 3/);
  expect(overlays.level[0].y.at(-1)).toBe(3);
});

test('a value between two that a claim lists is outside its range', () => {
  const notes = ['0.25', '0.5'].map((factor) => panels({ 'set.factor': factor })[0].chart.note);
  expect(notes).toEqual(['Theory: listed factors', '']);
});

test('a series that repeats another gets no chart, unless they part in the other future', () => {
  const same = { 'set.factor': '1.1' };
  expect(panels(same)[1].elsewhere).toBe('the same as level');
  expect(panels({ ...same, fork: '0', 'change.noise': '1' })[1].elsewhere).toBeUndefined();
});

test.each([
  [{ 'set.factor': '3' }, true],
  [{ 'set.factor': '-3' }, true],
  [{ 'set.factor': '1.01', 'set.size': '1e21' }, false],
  [{ 'set.factor': '1.2' }, false],
])('a run with %j has diverged: %s', (settings, isDiverged) => {
  expect(endings({ scenario: 'growth', ...settings }).level[0].trend === 'diverged').toBe(isDiverged);
});

test('the expected risk is that on the round before', () => {
  const view = { scenario: 'mean-estimation', 'set.people': '2', 'set.noise': '0', until: '3' };
  const [came, expected] = expectedRisk({ view, isChanged: false }, quiet).charts[0].layers;
  // The models are 10 and 16, and fit the last reports exactly. The reports then move by 6 and 3.6.
  expect(expected.y).toEqual([expect.closeTo(0), expect.closeTo(0)]);
  expect(came).toMatchObject({ x: [2, 3], y: [expect.closeTo(6 ** 2 / 2), expect.closeTo(3.6 ** 2 / 2)] });
});

test('a change is said to move a series only if the paired seeds show it', () => {
  const run = { scenario: 'growth', 'set.noise': '1' };
  const said = (change: object) => overSeeds([run, { ...run, fork: '0', ...change }], quiet).level.sentences[0];
  expect(said({ 'change.size': '1.001' })).toBe(
    'The change raises the final level, on average: the difference is 0.001.',
  );
  expect(said({ 'change.noise': '2' })).toContain('cannot tell');
});

const within = (low: number, high: number) => ({ value: (low + high) / 2, low, high });

test('a parameter matters most only if its interval clears the others', () => {
  const said = (b) =>
    onDrivers({ measure: 'y', indices: { a: { total: within(0.5, 0.7) }, b: { total: b } }, noise: within(0, 0.1) });
  expect(said(within(0.2, 0.4))).toContain('a matters most');
  expect(said(within(0.3, 0.55))).toContain('cannot tell which of a and b');
});

test('stable and optimal are said to differ only if their intervals are apart', () => {
  const moves = { stableToOptimal: { learning: within(1, 2), steering: within(-4, -3) } };
  const said = (high: number) =>
    whyTheyDiffer({ stable: [{ low: [0], high: [high] }], optimal: { low: [1], high: [2] }, moves });
  expect(said(0.5)).toEqual([expect.stringMatching(/higher by 1.5 \(1 to 2\).*lowers its risk by 3.5 \(3 to 4\)/)]);
  expect(said(1.5)).toEqual([]);
});
