import { churn, run, scenario } from 'performative';
import { map } from 'rxjs';
import { expect, test } from 'vitest';

const club = (options, until = 1) =>
  run(
    scenario({
      name: 'club',
      until,
      setup(world) {
        const members = world.population('members', 1_000, (_random, id) => ({ id }));
        churn(members, world.every(1), options);
        world.record('size', world.every(1).pipe(map(() => members.size)));
      },
    }),
    { outcomes: true },
  );

test('the size settles at newcomers / (1 - stays)', () => {
  // The size is nearly Poisson, with a standard deviation below 20.
  expect(Math.abs(club({ stays: () => 0.75, newcomers: 100 }, 40).last('size') - 400)).toBeLessThan(80);
});

test('newcomers cannot leave at the event that brings them', () => {
  expect(club({ stays: () => 0, newcomers: (time) => 2 * time }, 3).trace('size')).toEqual([2, 4, 6]);
});

test('whoever stays at a lower chance also stays at a higher', () => {
  const [few, many] = [0.3, 0.6].map((chance) => club({ stays: () => chance }).agents('members'));
  expect(few.length).toBeGreaterThan(200);
  expect(many).toEqual(expect.arrayContaining(few));
});

test('a chance or a count that makes no sense is refused', () => {
  expect(() => club({ stays: () => 90 })).toThrow(/members stays must be from 0 to 1, but is 90/);
  expect(() => club({ stays: () => 1, newcomers: 2.5 })).toThrow(/must be whole/);
});
