// Scenarios whose sensitivity indices and optima are known.
import { collective, countermeasures, meanLoss, param, platform, scenario } from 'performative';
import { map } from 'rxjs';

/** Records `y`, a formula of the real parameters in `names` and of the run's randomness. */
export const formula = (names, y, params = {}) =>
  scenario({
    name: 'formula',
    params: { ...Object.fromEntries([...names].map((name) => [name, param.real(0)])), ...params },
    until: 0,
    setup(world, values) {
      world.record('y', world.at(0).pipe(map(() => y(values, world.random('noise')))));
    },
  });

export const ishigami = ({ a, b, c }) => Math.sin(a) + 7 * Math.sin(b) ** 2 + 0.1 * c ** 4 * Math.sin(a);

export const ISHIGAMI = {
  vary: Object.fromEntries([...'abc'].map((name) => [name, { low: -Math.PI, high: Math.PI }])),
  variance: 13.8446,
  first: [0.3139, 0.4424, 0],
  total: [0.5576, 0.4424, 0.2437],
};

/** A firm estimates a mean, and drops reports further than 2 from it. Members report its estimate plus `offset`. */
export const filtered = scenario({
  name: 'filtered',
  params: { people: param.count(300), share: param.real(0.1), offset: param.real(0) },
  until: 12,
  setup(world, { people: size, share, offset }) {
    const [models, data] = [world.channel('models'), world.channel('reports')];
    const people = world.population('people', size, () => ({}));
    people.on(models, (_person, _model, random) => data.next(random.normal()));
    const firm = platform(world, { models, data, start: [0], loss: meanLoss() });
    collective(world, {
      platform: firm,
      population: people,
      members: share,
      strategy: (_, { model }) => model[0] + offset,
    });
    countermeasures(world, {
      platform: firm,
      response: 'filter',
      suspects: (report, { model }) => Math.abs(report - model[0]) > 2,
    });
  },
});
