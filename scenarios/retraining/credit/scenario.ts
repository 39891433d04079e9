import { type Example, logisticLoss, type Model, param, platform, scenario, score, zeros } from 'performative';
import { generatedApplications, readApplications, standardizer } from './applications.ts';

export default scenario({
  name: 'credit',
  about: 'Does a bank catch up with applicants who game its score?',
  params: {
    data: param.table({ about: 'A table of applicants. Without one they are generated' }),
    applicants: param.count(3_000, { min: 10, about: 'How many to generate' }),
    label: param.text('default', { about: 'The column that says who defaulted' }),
    positive: param.text('1', { about: "That column's value for a default" }),
    features: param.texts([], { about: 'The columns that the bank scores. Default: all the numeric ones' }),
    strategic: param.texts([], { about: 'The features that applicants can move. Default: the first three' }),
    strength: param.lever(param.real(5, { min: 0, max: 10_000, about: 'How far they move, per unit of weight' })),
    spread: param.real(0.3, {
      min: 0,
      max: 3,
      about: 'The standard deviation of a personal factor on that, of mean 1',
    }),
    ridge: param.real(0.01, { min: 0, max: 100, about: "The penalty on the size of the bank's weights" }),
    penalizeIntercept: param.flag(false, { about: 'Count the intercept among the weights' }),
    learner: param.learner('retrain'),
  },
  until: 15,
  suggestions: {
    '--set spread=0': 'everyone games alike, and one refit of the intercept undoes it',
    '--set spread=0 --set strength=60 --set penalizeIntercept=true --set ridge=0.05': 'the bank never catches up',
  },
  setup(world, { data: table, applicants: size, strength, spread, ridge, penalizeIntercept, learner, ...columns }) {
    const { applications, movable } = table
      ? readApplications(table, columns)
      : generatedApplications(size, columns, world);
    const standardize = standardizer(applications);
    const logSpread = Math.sqrt(Math.log1p(spread ** 2));

    const models = world.channel<Model>('models');
    const data = world.channel<Example>('applications');
    const applicants = world.population('applicants', applications.length, (random, id) => ({
      original: standardize(applications[id].features),
      features: standardize(applications[id].features),
      label: applications[id].label,
      agility: random.logNormal(-(logSpread ** 2) / 2, logSpread),
    }));

    applicants.on(models, ({ original, features, label, agility }, model) => {
      for (const index of movable) features[index] = original[index] - strength.value * agility * model[index];
      data.next({ features, label });
    });

    const bank = platform(world, {
      models,
      data,
      learner,
      // Nobody can game a model of zeros, so warming up on it gives the fit before gaming.
      start: zeros(applications[0].features.length + 1),
      warmUp: true,
      loss: logisticLoss({ ridge, penalizeIntercept }),
    });
    world.record(
      'accuracy',
      bank.average((model, { features, label }) => Number(score(model, features) > 0 === (label === 1))),
    );
  },
});
