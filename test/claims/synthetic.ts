import { param, scenario } from 'performative';
import { claim } from 'performative/claims';
import { Random } from '../../src/kernel/random/random.ts';

/** Records one normal draw. */
export const dial = scenario({
  name: 'dial',
  params: { level: param.real(0), noise: param.real(1, { min: 0, max: 2 }) },
  until: 1,
  setup(world, { level, noise }) {
    const readings = world.channel('readings');
    world.record('reading', readings);
    readings.next(world.random('dial').normal(level, noise));
  },
});

/** A claim about `draw(random, params)`, which costs no run. */
export const about = (draw, fields) =>
  claim({
    name: 'synthetic',
    scenario: dial,
    experiment: async (params, { seed }) => draw(new Random(seed | 0, (seed / 2 ** 32) | 0, 0, 0), params),
    ...fields,
  });
