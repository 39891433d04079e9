import {
  clamp,
  disparity,
  groupMeans,
  groupTotals,
  InputError,
  type Model,
  meanLoss,
  param,
  platform,
  scenario,
} from 'performative';
import { map } from 'rxjs';
import { generatedBureau, HIGHEST, LOWEST, readBureau } from './bureau.ts';
import { approvalChances, type Band, POLICIES } from './policies.ts';

const [REPAID, DEFAULTED] = [75, -150];

export default scenario({
  name: 'lending',
  about: 'Does a rule of fair lending help the group that it protects?',
  params: {
    borrowers: param.count(10_000, { min: 10, about: 'How many to draw' }),
    policy: param.lever(
      param.choice('parity', POLICIES, {
        about: "The bank is free, or serves equal shares of each group, or of each group's repayers",
      }),
    ),
    defaultCost: param.lever(param.real(4, { min: 0, max: 100, about: 'What a default costs; a repaid loan earns 1' })),
    protect: param.lever(param.flag(false, { about: 'Withhold any loan that is expected to lower a score' })),
    data: param.table({ about: 'Columns group, score, weight and repay. Without it two groups are generated' }),
    means: param.reals([520, 680], { min: LOWEST, max: HIGHEST, about: 'The mean scores of the generated groups' }),
    spread: param.real(100, { min: 0, max: 300, about: 'Their standard deviation' }),
    minority: param.real(0.18, { min: 0.01, max: 0.99, about: 'The share in the first of them' }),
    suspicion: param.real(0, {
      min: 0,
      max: 0.5,
      about: 'The extra risk that the bank at first sees in the first group',
    }),
    strain: param.real(0, { min: 0, max: 2, about: 'The extra defaults caused by charging for a unit of extra risk' }),
    priceCap: param.lever(param.real(1, { min: 0, max: 1, about: 'The most extra risk that may be charged for' })),
    learner: param.learner('retrain', { about: 'How the bank learns that extra risk' }),
  },
  until: 15,
  suggestions: {
    '--set policy=profit': 'with no rule, fewer of the first group borrow, and its scores rise',
    '--set protect=true': 'parity, except for loans that would harm the borrower',
    '--set policy=profit --set suspicion=0.2 --set strain=1': 'a groundless suspicion makes loans dear, and comes true',
  },
  setup(world, { borrowers: size, policy, defaultCost, protect, suspicion, strain, priceCap, learner, ...source }) {
    const bureau = source.data
      ? readBureau(source.data)
      : generatedBureau(source.means, source.spread, source.minority);
    const borrowers = world.population('borrowers', size, (random) => {
      const { group, score } = bureau.draw(random);
      return { score, change: 0, group, approved: false };
    });
    const absent = groupTotals(borrowers, bureau.groups.length).indexOf(0);
    if (absent >= 0) {
      throw new InputError(`None of the ${size} borrowers is in group "${bureau.groups[absent]}". Raise borrowers.`);
    }

    const offers = world.channel<Map<number, number>[]>('offers');
    const models = world.channel<Model>('models');
    const surprises = world.channel<number>('surprises');

    world.every(1).subscribe(() => {
      const applications = bureau.groups.map(() => new Map<number, Band>());
      for (const { group, score } of borrowers) {
        const band = applications[group].get(score) ?? { score, count: 0, repay: bureau.repay(group, score) };
        if (band.count++ === 0) applications[group].set(score, band);
      }
      const bands = applications.map((byScore) => [...byScore.values()]);
      offers.next(approvalChances(bands, policy.value, defaultCost.value));
    });

    borrowers.on(offers, (borrower, chances, random) => {
      const { group, score } = borrower;
      const repay = bureau.repay(group, score);
      const isHarmful = repay * REPAID + (1 - repay) * DEFAULTED < 0;
      borrower.change = 0;
      borrower.approved = random.bernoulli(chances[group].get(score)) && !(protect.value && isHarmful);
      if (!borrower.approved) return;
      const surcharge = group === 0 ? clamp(bank.deployed[0], 0, priceCap.value) : 0;
      const repays = random.bernoulli(repay - strain * surcharge);
      borrower.score = clamp(score + (repays ? REPAID : DEFAULTED), LOWEST, HIGHEST);
      borrower.change = borrower.score - score;
      if (group === 0) surprises.next(repay - Number(repays));
    });

    const byGroup = (field: 'approved' | 'change' | 'score') =>
      offers.pipe(map(() => groupMeans(borrowers, bureau.groups.length, (borrower) => Number(borrower[field]))));
    const labels = bureau.groups;
    world.record('scoreChange', byGroup('change'), { labels });
    world.record('selection', byGroup('approved'), { labels });
    world.record('score', byGroup('score'), { labels });
    world.record('gap', byGroup('score').pipe(map(disparity)));

    // The model is how much more often the first group defaults than its scores say.
    const bank = platform(world, {
      models,
      data: surprises,
      learner,
      start: [suspicion],
      bounds: [[-1, 1]],
      loss: meanLoss(),
    });
  },
});
