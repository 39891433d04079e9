import { type Model, meanLoss, param, platform, scenario } from 'performative';

export default scenario({
  name: 'mean-estimation',
  about: 'When does retraining settle, if people lean towards the published estimate?',
  params: {
    people: param.count(2_000),
    mean: param.real(10, { min: -100, max: 100, about: 'The mean report when the estimate is 0' }),
    sensitivity: param.lever(param.real(0.6, { min: -5, max: 5, about: 'How far reports follow the estimate' })),
    noise: param.real(1, { min: 0, max: 100, about: 'The standard deviation of a report' }),
    refresh: param.real(1, { min: 0, max: 1, about: 'The chance that a person notices the model of a round' }),
    start: param.real(0, { min: -1_000, max: 1_000, about: 'The first model' }),
    learner: param.learner('retrain'),
  },
  until: 30,
  suggestions: {
    '--set sensitivity=-2': 'people overreact, and retraining diverges',
    '--set sensitivity=-2 --set refresh=0.5': 'the same people, slower to notice: it settles',
  },
  setup(world, { people: size, mean, sensitivity, noise, refresh, start, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<number>('reports');
    const people = world.population('people', size, () => ({ noticed: start, report: mean }));

    people.on(models, (person, model, random) => {
      if (random.bernoulli(refresh)) person.noticed = model[0];
      person.report = random.normal(mean + sensitivity.value * person.noticed, noise);
      data.next(person.report);
    });

    platform(world, { models, data, learner, start: [start], loss: meanLoss() });
  },
});
