import { experiment, param, scenario } from 'performative';
import { rollout } from 'performative/analysis';
import { expect, test } from 'vitest';

/** Treatment gains a seller 1, of which the part `taken` comes out of everybody's sales. */
const market = scenario({
  name: 'market',
  params: { share: param.real(0.2), taken: param.real(0) },
  until: 1,
  setup(world, { share, taken }) {
    const sellers = world.population('sellers', 200, (random) => ({ sales: random.normal(5, 0.1) }));
    sellers.on(world.at(0), (seller) => {
      const treated = boost.treats(sellers, seller);
      boost.observe(treated, seller.sales + Number(treated) - taken * share);
    });
    const boost = experiment(world, { share, outcome: 'sales', name: 'boost' });
  },
});

const options = { share: 'share', outcome: 'sales', name: 'boost' } as const;

test.each([0, 0.5, 1.5])(
  'the test shows the whole gain, and the rollout what is left when %d is taken',
  async (taken) => {
    const { test, effect } = await rollout(market, { ...options, params: { taken } });
    // The lift's standard error over eight seeds is 0.006. Pairing removes all noise from the effect.
    expect(test.value).toBeCloseTo(1, 1);
    expect(test.high - test.low).toBeGreaterThan(0);
    expect([effect.low, effect.high]).toEqual(Array(2).fill(expect.closeTo(1 - taken, 9)));
  },
);

test.each([
  [{ params: { share: 1 } }, 'empty arm'],
  [{ outcome: 'sale' }, 'Did you mean "sales"?'],
  [{ name: 'test' }, 'Unknown series "testLift"'],
  [{ interventions: [{ at: 0.5, set: { share: 0.5 } }] }, 'would undo the rollout'],
])('%j is refused', (wrong, message) => expect(rollout(market, { ...options, ...wrong })).rejects.toThrow(message));
