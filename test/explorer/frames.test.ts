import { param, run, scenario } from 'performative';
import { between, claim, near } from 'performative/claims';
import { map, take } from 'rxjs';
import { expect, test } from 'vitest';
import { fromAddress, toAddress } from '../../src/explorer/view.ts';
import { addFile } from '../../src/explorer/worker/catalogue.ts';
import { repairs } from '../../src/explorer/worker/checks/faults.ts';
import { describe } from '../../src/explorer/worker/describe.ts';
import { frame } from '../../src/explorer/worker/frames.ts';
import { command } from '../../src/explorer/worker/inputs.ts';
import { example } from '../../src/explorer/worker/studies/verdicts.ts';

const savers = scenario({
  name: 'savers',
  params: {
    people: param.count(100),
    rate: param.lever(param.real(1)),
    tax: param.real(0),
    failAt: param.real(99),
    learner: param.learner('retrain'),
  },
  until: 10,
  suggestions: { "--set 'tax=2' --until 5": 'taxed', '--follow people:1': 'only in a terminal' },
  setup(world, { people: size, rate, tax, failAt }) {
    const people = world.population('people', size, (random, id) => ({
      name: `person ${id}`,
      constant: 3.5,
      height: random.normal(0, 1),
      income: random.uniform(0, 2),
      group: id % 2 ? 'saves' : 'spends',
      wealth: 0,
    }));
    people.on(world.every(1), (person) => {
      if (world.now >= failAt) throw new Error('bust');
      if (person.group === 'saves') person.wealth += rate.value * person.income - tax;
    });
    world.record('wealth', world.every(1).pipe(map(() => people.mean(({ wealth }) => wealth))));
  },
});

const grows = claim({
  name: 'wealth grows with the rate',
  scenario: savers,
  given: { rate: between(0, 2) },
  where: ({ rate }) => rate !== 0.25,
  measure: (result) => result.last('wealth'),
  expect: ({ rate }) => near(5 * rate, { within: 1 }),
  predicts: 'wealth',
});

addFile('savers.ts', { default: savers, grows });

const at = (time, more = {}) => frame({ scenario: 'savers', time: String(time), ...more });
const theory = (more) =>
  at(0, more)
    .panels[0].chart.layers.filter(({ reference }) => reference)
    .map(({ label, y }) => [label, y[0]]);

test('an address holds any text, and drops what it does not know', () => {
  const view = { scenario: 'a b', 'set.label': 'x=1&y#é+', time: '2.5' };
  expect(fromAddress(`${toAddress(view)}&stray=1`)).toEqual(view);
});

test('frames in any order are moments of the one run', () => {
  const result = run(savers);
  for (const time of [7, 2, 10, 10, 3.5]) expect(at(time).panels[0].latest).toEqual([result.at(time, 'wealth')]);
});

test('axes, colours and links do not depend on the frames before', () => {
  // The pilot run has spent its budget before anyone grows or turns.
  const late = scenario({
    name: 'late',
    params: { reach: param.count(1) },
    until: 50,
    setup(world, { reach }) {
      const cells = world.population('cells', 30, (_random, id) => ({ size: id, mood: 'calm' }));
      cells.drawOn({ size: 30, neighbours: (id) => [(id + reach) % 30] });
      world.population('dust', 60_000, () => ({})).on(world.every(1).pipe(take(2)), () => {});
      cells.on(world.every(10), (cell) => Object.assign(cell, { size: cell.size + 100, mood: `after ${world.now}` }));
    },
  });
  addFile('late.ts', { default: late });
  const dots = (more) => frame({ scenario: 'late', population: 'cells', x: 'size', colour: 'mood', ...more }).dots;
  const first = [dots({ layout: 'histogram', time: '10' }), dots({ layout: 'network' })];
  expect(first[0].colour.categories).toEqual(['calm', 'after 10']);
  dots({ layout: 'histogram', time: '50' });
  expect(dots({ layout: 'network', fork: '0', 'change.reach': '2' }).links).not.toEqual(first[1].links);
  expect([dots({ layout: 'histogram', time: '10' }), dots({ layout: 'network' })]).toEqual(first);
});

test('what will move is plotted against what explains it, before anything has moved', () => {
  const { layout, x, y, colour, fields } = at(0).dots;
  expect([layout, x.name, y.name, colour.name]).toEqual(['scatter', 'income', 'wealth', 'group']);
  expect(fields.map(([name]) => name)).toEqual(['wealth', 'height', 'income', 'group', 'constant', 'id']);
});

test('a large crowd is drawn by a sample that keeps its groups', () => {
  const { size, ids, colour } = at(0, { 'set.people': '30000' }).dots;
  expect([size, ids.length <= 4000]).toEqual([30_000, true]);
  expect(colour.values.filter(Boolean).length / ids.length).toBeCloseTo(0.5, 1);
});

test('a fork counts just those who were affected', () => {
  const fork = { fork: '4', 'change.rate': '3' };
  expect(at(3, fork).impact.affected).toBe(0);
  const { impact, panels } = at(10, fork);
  const changed = run(savers, { interventions: [{ at: 4, set: { rate: 3 } }] }).last('wealth');
  expect(panels[0].latest).toEqual([run(savers).last('wealth'), changed]);
  expect(impact).toMatchObject({ affected: 50, fields: [{ name: 'wealth', changed: expect.closeTo(changed, 9) }] });
  expect(command({ scenario: 'savers', ...fork })).toBe(
    'npx performative compare savers.ts --seed 1 --change rate=3 --at 4',
  );
});

test('theory is drawn only where its claim speaks', () => {
  expect(theory({ 'set.rate': '2', 'set.people': '400' })).toEqual([['theory', 10]]);
  expect(theory({ 'set.rate': '2', until: '20' })).toEqual([['theory for time 10', 10]]);
  expect(theory({ 'set.people': '40' })).toEqual([]);
  expect(theory({ 'set.rate': '3' })).toEqual([]);
  expect(theory({ 'set.rate': '0.25' })).toEqual([]);
  expect(theory({ 'set.tax': '1' })).toEqual([]);
  expect(theory({ interventions: '[{"at":1,"set":{"rate":0}}]' })).toEqual([]);
});

test("a claim's example is a run with its theory drawn in", () => {
  expect(theory(example({ scenario: 'savers', index: 0 }))).toEqual([['theory', 0]]);
});

test('a run that fails still shows what came before', () => {
  const { failure, panels } = at(10, { 'set.failAt': '4' });
  expect(failure).toMatch(/time 4, in people #0.*bust\nReplay: performative run savers.ts --set failAt=4/);
  expect(panels[0].paths[0]).toHaveLength(3);
});

test.each([
  [{ scenario: 'saver' }, 'Did you mean "savers"?'],
  [{ 'set.rat': '1' }, 'Did you mean "rate"?'],
  [{ seed: '-1' }, 'seed must be at least 0'],
  [{ time: 'noon' }, 'time must be a number'],
  [{ agent: 'x' }, 'agent must be a whole number'],
  [{ interventions: '{' }, 'is not an intervention'],
  [{ interventions: '[{"at":1,"set":2}]' }, '`set` takes values by name'],
  [{ fork: '2', 'change.tax': '1' }, 'tax is not a lever'],
])('%j is refused', (view, message) => {
  expect(() => at(0, view)).toThrow(message);
});

test.each([
  [{ 'set.people': '1e9' }, ['set.people']],
  [{ fork: '0', 'change.people': '1e9' }, ['change.people']],
  [{ until: '1e6', 'set.people': '1000', 'set.failAt': '1e9' }, ['until']],
])('the refusal of %j carries its field', (view, fields) => {
  expect(() => at(0, view)).toThrow(expect.objectContaining({ fields }));
});

test('interventions on a lever that the file has lost are reset, as its parameters are', () => {
  const stale = { scenario: 'savers', 'set.tax': '1', interventions: '[{"at":1,"set":{"interest":2}}]' };
  expect(repairs(stale)).toStrictEqual({
    changes: { scenario: 'savers', interventions: undefined },
    reasons: [expect.stringContaining('interventions was reset: Unknown lever "interest"')],
  });
  expect(repairs({ ...stale, interventions: '[{"at":1,"set":{"rate":2}}]' }).reasons).toEqual([]);
});

test('controls follow the chosen learner, even beside a faulty value, and suggestions become views', () => {
  const { controls, suggestions } = describe({ scenario: 'savers', 'set.learner': 'gradient', 'set.tax': 'lots' });
  expect(controls.map(({ name }) => name)).toEqual(expect.arrayContaining(['tax', 'learner.step']));
  expect(suggestions.map(({ view }) => view)).toEqual([{ scenario: 'savers', 'set.tax': '2', until: '5' }]);
});
