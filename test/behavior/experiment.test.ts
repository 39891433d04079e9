import { experiment, param, run, scenario } from 'performative';
import { expect, test } from 'vitest';

/** Everyone's outcome is their id, plus 1,000 if treated. */
const trial = scenario({
  name: 'trial',
  params: { share: param.lever(param.real(0.3)), people: param.count(2_000) },
  until: 2,
  setup(world, { share, people: size }) {
    const people = world.population('people', size, (_random, id) => ({ id, treated: false, inOther: false }));
    const rounds = world.every(1);
    people.on(rounds, (person) => {
      person.treated = main.treats(people, person);
      person.inOther = other.treats(people, person);
      main.observe(person.treated, person.id + 1_000 * Number(person.treated));
    });
    const main = experiment(world, { share, outcome: 'mean' });
    const other = experiment(world, { share: 0.5, outcome: 'unobserved', name: 'other' });
  },
});

const peopleIn = (options: object) =>
  run(trial, { ...options, outcomes: true }).agents<{ id: number; treated: boolean; inOther: boolean }>('people');
const meanId = (people: { id: number }[]) => people.reduce((sum, { id }) => sum + id, 0) / people.length;

test('the lift is treated minus control, and the outcome is the mean over both', () => {
  const [result, people] = [run(trial), peopleIn({})];
  const [treated, control] = [true, false].map((arm) => people.filter((person) => person.treated === arm));
  expect(Math.abs(treated.length - 600)).toBeLessThan(4 * Math.sqrt(2_000 * 0.3 * 0.7));
  expect(result.last('testLift')).toBeCloseTo(1_000 + meanId(treated) - meanId(control), 6);
  expect(result.last('mean')).toBeCloseTo(meanId(people) + treated.length / 2, 6);
  expect(result.at(1, 'testLift')).toBe(result.at(2, 'testLift'));
});

test('widening a test keeps everyone who was treated', () => {
  const [narrow, wide] = [peopleIn({}), peopleIn({ params: { share: 0.6 } })];
  expect(narrow.filter(({ treated, id }) => treated && !wide[id].treated)).toEqual([]);
  expect(wide.filter(({ treated }) => treated).length).toBeGreaterThan(1_100);
});

test('two experiments assign independently', () => {
  const inBoth = peopleIn({}).filter(({ treated, inOther }) => treated && inOther);
  expect(Math.abs(inBoth.length - 300)).toBeLessThan(4 * Math.sqrt(2_000 * 0.15 * 0.85));
});

test('an empty arm gives no lift, and no observations no outcome', () => {
  const { series } = run(trial, { params: { share: 1, people: 3 } });
  expect([series.mean.values, series.testLift.values, series.unobserved.values]).toEqual([[1_001, 1_001], [], []]);
});

test('a share written as a percentage is refused', () => {
  expect(() => run(trial, { params: { share: 10 } })).toThrow(/must be from 0 to 1, but is 10/);
});
