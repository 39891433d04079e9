import { param, scenario } from 'performative';
import { compare } from 'performative/analysis';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { linesOf } from '../../src/charts/blocks.ts';
import { plainText } from '../../src/charts/text.ts';
import { showComparison } from '../../src/cli/output/comparison.ts';

/** The treatment raises the level by 1 on average, and by a very different amount under each seed. */
const uneven = scenario({
  name: 'uneven',
  params: { dose: param.lever(param.real(0)) },
  until: 3,
  setup(world, { dose }) {
    const response = world.random('response').normal(1, 5);
    world.population('people', 4, (_, id) => ({ group: id % 2 }));
    world.record('level', world.every(1).pipe(map(() => 10 + dose.value * response)));
  },
});

const fork = { set: { dose: 1 }, at: 2, replicates: 20 };
const textOf = (blocks) => blocks.flatMap((block) => linesOf(block, 80).map(plainText)).join('\n');

test("a comparison's chart and table show the effect over all pairs, not the first", async () => {
  const comparison = await compare(uneven, fork);
  const { value, low, high } = comparison.effects.level[0];
  expect(Math.abs(comparison.changed.last('level') - 10 - value)).toBeGreaterThan(0.1);

  const blocks = showComparison(comparison);
  const [{ layers, note }] = blocks[0].charts;
  const [band, changed, , baseline] = layers;
  expect(note).toBe('means of 20 seeds, with 95% intervals');
  expect([changed.y, band.low, band.high].map((heights) => heights.at(-1) - baseline.y.at(-1))).toEqual(
    [value, low, high].map((effect) => expect.closeTo(effect, 9)),
  );
  const [, before, after] = textOf(blocks).match(/level +(\S+) +(\S+) +\S+ ±/);
  expect(after - before).toBeCloseTo(value, 1);
});

test('subgroups are headed by their field, and named by the guide', async () => {
  const guide = { populations: { people: { fields: [{ name: 'group', categories: { 0: 'young', 1: 'old' } }] } } };
  const blocks = showComparison(await compare(uneven, { ...fork, by: 'group' }), guide, 'group');
  expect(textOf(blocks)).toMatch(/group +agents.*\n +all +4.*\n +young +2.*\n +old +2/);
});
