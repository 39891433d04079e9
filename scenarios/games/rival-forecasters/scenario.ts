import {
  addScaled,
  dot,
  type Example,
  type Model,
  param,
  platform,
  type Random,
  scale,
  scenario,
  squaredLoss,
  type Vector,
} from 'performative';
import { map, timer } from 'rxjs';
import { guide } from './guide.ts';

/**
 * Two normal features a person, whitened: over an even number of people, their second moments are exactly the
 * identity. Long cycles exist only in narrow ranges of the step size, which sampling error would shift.
 */
function balancedFeatures(size: number, random: Random): Vector[] {
  const drawn = Array.from({ length: Math.ceil(size / 2) }, () => random.normals(2));
  const sd = Math.sqrt(drawn.reduce((total, pair) => total + dot(pair, pair), 0) / (2 * drawn.length));
  return drawn.flatMap(([first, second]) => [scale([first, second], 1 / sd), scale([-second, first], 1 / sd)]);
}

export default scenario({
  name: 'rival-forecasters',
  about: 'Can forecasters who all learn sensibly drive each other into chaos?',
  params: {
    people: param.count(500, { min: 2, about: 'How many heed the forecasts' }),
    forecasters: param.count(2, { max: 10, about: 'How many publish one' }),
    influence: param.lever(
      param.real(1, { min: 0, max: 10, about: 'How strongly people act against the mean of their forecasts' }),
    ),
    truth: param.real(0.9, { min: 0, max: 1, about: "The first feature's true weight. The second has the rest" }),
    noise: param.real(0.05, { min: 0, max: 10, about: 'The standard deviation of the noise in an outcome' }),
    start: param.real(0.2, { min: 1e-6, max: 1 - 1e-6, about: 'The weight that all begin with on the first feature' }),
    learner: param.learner('exponentiated', {
      about: 'How each forecaster learns',
      settings: { exponentiated: { step: 4 } },
    }),
  },
  until: 80,
  guide,
  setup(world, { people: size, forecasters: count, influence, truth, noise, start, learner }) {
    const consensus = world.channel<Model>('consensus');
    const outcomes = world.channel<Example>('outcomes');
    const traits = balancedFeatures(size, world.random('features'));
    const trueWeights = [truth, 1 - truth];
    const people = world.population('people', size, (_random, id) => ({
      forecast: 0,
      outcome: 0,
      features: traits[id],
    }));

    people.on(consensus, (person, weights, random) => {
      const { features } = person;
      person.forecast = dot(weights, features);
      person.outcome = random.normal(dot(trueWeights, features) - influence.value * person.forecast, noise);
      outcomes.next({ features, label: person.outcome });
    });

    const forecasters = Array.from({ length: count }, (_, index) =>
      platform(world, {
        name: `forecaster${index + 1}`,
        models: world.channel<Model>(`forecaster${index + 1} models`),
        data: outcomes,
        learner,
        start: [start, 1 - start],
        names: ['first weight', 'second weight'],
        simplex: true,
        loss: squaredLoss(),
      }),
    );

    // People act between rounds, when every forecaster has published.
    const meanModel = () => forecasters.reduce((mean, { deployed }) => addScaled(mean, deployed, 1 / count), [0, 0]);
    timer(0.5, 1).pipe(map(meanModel)).subscribe(consensus);
    // Over everybody, forecasts and outcomes both average about 0 whatever the weights, so these follow one half.
    const meanOfUpperHalf = (field: 'forecast' | 'outcome') => {
      const share = people.mean(({ features }) => Number(features[0] > 0));
      return share > 0 ? people.mean((person) => (person.features[0] > 0 ? person[field] : 0)) / share : undefined;
    };
    world.recordAll(consensus, {
      weight: ([first]) => first,
      squaredError: () => people.mean(({ forecast, outcome }) => (forecast - outcome) ** 2),
      forecast: () => meanOfUpperHalf('forecast'),
      outcome: () => meanOfUpperHalf('outcome'),
    });
  },
});
