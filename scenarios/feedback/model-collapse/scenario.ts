import { createLearner, InputError, type Model, param, platform, scenario } from 'performative';
import { map } from 'rxjs';
import { categoricalFamily, ESTIMATORS, normalFamily } from './families.ts';
import { guide } from './guide.ts';

export default scenario({
  name: 'model-collapse',
  about: 'What becomes of a generative model that is trained on what its predecessor wrote?',
  params: {
    samples: param.count(20, { min: 2, about: 'Writers, who each publish once a generation' }),
    accumulate: param.flag(false, { about: 'Refit on all that was ever published. It takes no other learner' }),
    real: param.lever(param.real(0, { min: 0, max: 1, about: 'The chance that a writer works without the model' })),
    truth: param.choice('normal', ['normal', 'categorical'], { about: 'What unaided writers draw from' }),
    categories: param.reals([0.5, 0.3, 0.2], { min: 0, max: 1e6, about: 'The weights of a categorical truth' }),
    estimator: param.choice('likelihood', ESTIMATORS, {
      about: "How a normal model's variance is refitted, if at all",
    }),
    learner: param.learner('retrain'),
  },
  until: 100,
  guide,
  setup(world, { samples, accumulate, real, truth, categories, estimator, learner }) {
    if (accumulate && !learner.isDefault) {
      throw new InputError(
        'accumulate=true is short for learner.data=all, and takes no other learner. Leave out either accumulate, or learner and its settings.',
      );
    }
    const { problem, draw, variance } = truth === 'normal' ? normalFamily(estimator) : categoricalFamily(categories);
    const models = world.channel<Model>('models');
    const data = world.channel<number>('works');
    const writers = world.population('writers', samples, () => ({ work: 0, unaided: false }));

    writers.on(models, (writer, model, random) => {
      writer.unaided = random.bernoulli(real.value);
      writer.work = draw(writer.unaided ? problem.start : model, random);
      data.next(writer.work);
    });

    world.record('variance', models.pipe(map(variance)));
    platform(world, {
      models,
      data,
      ...problem,
      learner: accumulate ? createLearner('retrain', { data: 'all' }) : learner,
    });
  },
});
