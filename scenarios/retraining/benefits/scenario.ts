import { gameThreshold, type Model, param, platform, scenario } from 'performative';
import { guide } from './guide.ts';

export default scenario({
  name: 'benefits',
  about: 'Does declared income still measure need, once a subsidy depends on it?',
  params: {
    households: param.count(3_000, { about: 'How many declare an income each round' }),
    incomes: param.choice('even', ['even', 'peaked'], { about: 'From 0 to 1: uniform, or Beta(2, 2)' }),
    subsidy: param.lever(param.real(0.3, { min: 0, max: 1, about: 'Paid to all who declare at most the threshold' })),
    reach: param.lever(param.real(0.15, { min: 0, max: 1, about: 'The most income that a household can hide' })),
    discovery: param.real(0.4, { min: 0, max: 1, about: 'The chance each round of finding out how to hide it' }),
    countsSubsidy: param.flag(false, { about: "The agency's register counts the subsidy as income" }),
    line: param.real(0.6, { min: 0, max: 1, about: 'The threshold sought, as a share of the mean registered income' }),
    start: param.real(0.3, { min: 0, max: 1, about: 'The first threshold' }),
    learner: param.learner('retrain', { about: 'How the agency revises the threshold' }),
  },
  until: 15,
  guide,
  setup(world, { households: size, incomes, subsidy, reach, discovery, countsSubsidy, line, start, learner }) {
    const thresholds = world.channel<Model>('thresholds');
    const register = world.channel<number>('register');
    const households = world.population('households', size, (random) => {
      const income = incomes === 'even' ? random.uniform() : random.beta(2, 2);
      return { income, declared: income, paid: false, knowsHow: false };
    });

    households.on(thresholds, (household, [threshold], random) => {
      household.knowsHow ||= random.bernoulli(discovery);
      const wouldHide = household.knowsHow && subsidy.value > 0 ? reach.value : 0;
      household.declared = gameThreshold(household.income, threshold, -wouldHide);
      household.paid = household.declared <= threshold;
      register.next(household.declared + (countsSubsidy && household.paid ? subsidy.value : 0));
    });

    world.recordAll(thresholds, {
      bunching: ([threshold]) => households.mean(({ declared }) => Number(declared === threshold)),
      // The share of recipients who are truly below the threshold, which has no value if nobody is paid.
      inNeed([threshold]) {
        const recipients = households.sum(({ paid }) => Number(paid));
        return recipients > 0 ? households.sum(({ income }) => Number(income <= threshold)) / recipients : undefined;
      },
    });

    platform(world, {
      models: thresholds,
      data: register,
      learner,
      start: [start],
      names: ['threshold'],
      bounds: [[0, 1]],
      loss: ([threshold], income) => (threshold - line * income) ** 2 / 2,
    });
  },
});
