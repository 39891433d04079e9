import { clamp, type Model, meanLoss, param, platform, type Random, scenario } from 'performative';
import { map, take } from 'rxjs';
import { guide } from './guide.ts';

export default scenario({
  name: 'label-feedback',
  about: "Does a bias in the data grow when a model's own labels are added to them?",
  params: {
    positive: param.real(0.6, { min: 0, max: 1, about: 'The share of items that people label positive' }),
    founders: param.count(1_000, { about: 'People who each gave one label before there was a model' }),
    careful: param.count(100, { min: 0, about: 'Workers who add a label of their own each round' }),
    assisted: param.count(400, { min: 0, about: "Workers who add the model's label instead" }),
    labelling: param.lever(
      param.choice('top', ['top', 'sampled', 'soft'], {
        about: 'The model gives its likeliest label, draws one, or gives the probability itself',
      }),
    ),
    bias: param.lever(
      param.real(0, { min: -0.2, max: 0.2, about: "Added to the model's probability. 0 is calibrated" }),
    ),
    learner: param.learner('retrain', { settings: { retrain: { data: 'all' } } }),
  },
  until: 50,
  guide,
  setup(world, { positive, founders: foundersCount, careful, assisted, labelling, bias, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<number>('labels');
    const ownLabel = (random: Random) => Number(random.bernoulli(positive));
    const chanceUnder = (model: Model) => clamp(model[0] + bias.value, 0, 1);
    const meanLabel = (model: Model) =>
      labelling.value === 'top' ? Number(chanceUnder(model) > 0.5) : chanceUnder(model);

    const founders = world.population('founders', foundersCount, (random) => ({ label: ownLabel(random) }));
    founders.on(models.pipe(take(1)), ({ label }) => data.next(label));

    const workers = world.population('workers', careful + assisted, (_random, id) => ({
      label: 0,
      assisted: id >= careful,
    }));
    workers.on(models, (worker, model, random) => {
      if (!worker.assisted) worker.label = ownLabel(random);
      else worker.label = labelling.value === 'soft' ? meanLabel(model) : Number(random.bernoulli(meanLabel(model)));
      data.next(worker.label);
    });

    // The items have no features, so the best model is the share of positive labels in the data.
    const start = [founders.mean(({ label }) => label)];
    platform(world, { models, data, learner, start, bounds: [[0, 1]], loss: meanLoss() });
    world.record('output', models.pipe(map(meanLabel)));
  },
});
