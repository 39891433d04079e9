import { type Model, param, platform, scenario } from 'performative';
import { guide } from './guide.ts';
import { lossNames, objective } from './losses.ts';

const grid = { radius: 50 };

export default scenario({
  name: 'mean-estimation',
  about: 'When does retraining settle, if people lean towards the published estimate?',
  params: {
    people: param.count(2_000, { about: 'How many people report each round' }),
    mean: param.real(10, { min: -100, max: 100, about: 'The mean report when the estimate is 0' }),
    sensitivity: param.lever(param.real(0.6, { min: -5, max: 5, about: 'How far reports follow the estimate' })),
    noise: param.real(1, { min: 0, max: 100, about: 'The standard deviation of a report' }),
    refresh: param.real(1, { min: 0, max: 1, about: 'The chance that a person notices the model of a round' }),
    clock: param.choice('rounds', ['rounds', 'poisson'], {
      about: 'People look as a round begins, or at random times, with refresh as their rate',
    }),
    jump: param.real(0, { min: -100, max: 100, about: 'What people add to a report if the estimate is exactly 0' }),
    loss: param.choice('squared', lossNames, { about: 'Squared error, or a loss that breaks one of its guarantees' }),
    welfare: param.real(0, { min: -10, max: 10, about: 'Takes welfare × report² / 2 off the loss' }),
    start: param.real(0, { min: -1_000, max: 1_000, about: 'The first model' }),
    learner: param.learner('retrain', { settings: { 'confidence-bounds': grid, 'lipschitz-bandit': grid } }),
  },
  until: 30,
  guide,
  setup(world, { people: size, mean, sensitivity, noise, refresh, clock, jump, loss, welfare, start, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<number>('reports');
    const people = world.population('people', size, () => ({ noticed: start, report: mean }));

    people.on(models, (person, model, random) => {
      if (clock === 'rounds' && random.bernoulli(refresh)) person.noticed = model[0];
      const shift = person.noticed === 0 ? jump : sensitivity.value * person.noticed;
      person.report = random.normal(mean + shift, noise);
      data.next(person.report);
    });

    const estimator = platform(world, { models, data, learner, start: [start], ...objective(loss, welfare) });

    if (clock === 'poisson' && refresh > 0) {
      people.wake(
        (_person, random) => random.exponential(refresh),
        (person) => {
          person.noticed = estimator.deployed[0];
        },
      );
    }
  },
});
