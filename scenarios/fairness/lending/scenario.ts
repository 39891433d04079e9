import { clamp, disparity, groupMeans, groupTotals, InputError, param, platform, scenario } from 'performative';
import { generatedBureau, HIGHEST, LOWEST, readBureau } from './bureau.ts';
import { extraRisk } from './extra-risk.ts';
import { guide } from './guide.ts';
import {
  type Application,
  bandsOf,
  bestPolicy,
  chanceOfLoan,
  expectedProfit,
  NO_LOANS,
  POLICIES,
  type Policy,
  policyFrom,
} from './policies.ts';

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
  guide,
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

    const applications = world.channel<Application>('applications');
    const bank = platform<Application, Policy>(world, {
      models: world.channel('policies'),
      data: applications,
      start: bureau.groups.map(() => NO_LOANS),
      train: (round) => bestPolicy(bandsOf(round, bureau), policy.value, defaultCost.value),
      loss: (thresholds, applicant) =>
        -chanceOfLoan(thresholds, applicant) *
        expectedProfit(bureau.repay(applicant.group, applicant.score), defaultCost.value),
      fromJson: (json) => policyFrom(json, bureau.groups),
    });
    borrowers.on(bank.roundEnds, ({ group, score }) => applications.next({ group, score }));

    // Loans are made once a round, under the policy just deployed.
    const offers = world.channel<Policy>('offers');
    world.every(1).subscribe(() => offers.next(bank.deployed));

    const risk = extraRisk(world, learner, suspicion);
    borrowers.on(offers, (borrower, thresholds, random) => {
      const { group, score } = borrower;
      const repay = bureau.repay(group, score);
      const isHarmful = repay * REPAID + (1 - repay) * DEFAULTED < 0;
      borrower.change = 0;
      borrower.approved = random.bernoulli(chanceOfLoan(thresholds, borrower)) && !(protect.value && isHarmful);
      if (!borrower.approved) return;
      const surcharge = group === 0 ? clamp(risk.current(), 0, priceCap.value) : 0;
      const repays = random.bernoulli(Math.max(0, repay - strain * surcharge));
      borrower.score = clamp(score + (repays ? REPAID : DEFAULTED), LOWEST, HIGHEST);
      borrower.change = borrower.score - score;
      if (group === 0) risk.observe(repay - Number(repays));
    });

    const byGroup = (field: 'approved' | 'change' | 'score') =>
      groupMeans(borrowers, bureau.groups.length, (borrower) => Number(borrower[field]));
    world.recordAll(
      offers,
      { scoreChange: () => byGroup('change'), selection: () => byGroup('approved'), score: () => byGroup('score') },
      { labels: bureau.groups },
    );
    world.recordAll(offers, { gap: () => disparity(byGroup('score')) });
  },
});
