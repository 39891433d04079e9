import { type Example, type Model, param, platform, scenario, stationarity, type Vector } from 'performative';
import { generatedApplications, readApplications, standardizer } from './applications.ts';
import { guide } from './guide.ts';
import { linearScorer, networkScorer } from './scorers.ts';

const grid = { radius: 3 };

export default scenario({
  name: 'credit',
  about: 'Does a bank catch up with applicants who game its score?',
  params: {
    data: param.table({ about: 'A table of applicants. Without one they are generated' }),
    applicants: param.count(3_000, { min: 10, about: 'How many to generate' }),
    label: param.text('default', { about: 'The column that says who defaulted' }),
    positive: param.text('1', { about: "That column's value for a default" }),
    negative: param.texts([], { about: 'Its values for no default. Needed only if there are several' }),
    features: param.texts([], { about: 'The columns that the bank scores. Default: the numeric ones, except ids' }),
    strategic: param.texts([], {
      about: 'The features that applicants can move. Default: the three with the most values',
    }),
    standardize: param.flag(true, { about: 'Scale each feature to mean 0 and standard deviation 1' }),
    strength: param.lever(param.real(5, { min: 0, max: 10_000, about: 'How far they move, per unit of weight' })),
    spread: param.real(0.3, {
      min: 0,
      max: 3,
      about: 'The standard deviation of a personal factor on that, of mean 1',
    }),
    ridge: param.real(0.01, { min: 0, max: 100, about: "The penalty on the size of the bank's weights" }),
    penalizeIntercept: param.flag(false, { about: 'Count the intercept among the weights, as a network always does' }),
    hidden: param.count(0, { max: 16, about: 'Hidden units, if the bank uses a neural network. 0: a linear score' }),
    learner: param.learner('retrain', { settings: { 'confidence-bounds': grid, 'lipschitz-bandit': grid } }),
  },
  until: 15,
  guide,
  setup(world, params) {
    const { data: table, applicants: size, strength, spread, ridge, penalizeIntercept, hidden, learner } = params;
    const {
      applications,
      features: columnNames,
      movable,
    } = table ? readApplications(table, params) : generatedApplications(size, params, world);
    const prepare = params.standardize ? standardizer(applications) : (features: Vector) => [...features];
    const logSpread = Math.sqrt(Math.log1p(spread ** 2));
    const width = applications[0].features.length;
    const scorer =
      hidden > 0
        ? networkScorer({ features: width, hidden, ridge }, world.random('first weights'))
        : linearScorer(width, { ridge, penalizeIntercept });

    const models = world.channel<Model>('models');
    const data = world.channel<Example>('applications');
    const applicants = world.population('applicants', applications.length, (random, id) => {
      const original = prepare(applications[id].features);
      const agility = random.logNormal(-(logSpread ** 2) / 2, logSpread);
      return { score: 0, agility, label: applications[id].label, original, features: [...original] };
    });

    applicants.on(models, (applicant, model) => {
      const { original, features, label, agility } = applicant;
      const slope = scorer.featureGradient(model, original);
      for (const index of movable) features[index] = original[index] - strength.value * agility * slope[index];
      applicant.score = scorer.score(model, features);
      data.next({ features, label });
    });

    const names = hidden > 0 ? undefined : [...columnNames, 'intercept'];
    const bank = platform(world, {
      models,
      data,
      learner,
      names,
      start: scorer.blank,
      warmUp: true,
      loss: scorer.loss,
    });
    world.record(
      'accuracy',
      bank.average((model, { features, label }) => Number(scorer.score(model, features) > 0 === (label === 1))),
    );
    if (hidden > 0) world.record('stationarity', stationarity(bank));
  },
});
