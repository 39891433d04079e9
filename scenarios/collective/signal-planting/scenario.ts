import { collective, frequencyTable, type Model, type Observation, param, platform, scenario } from 'performative';
import { guide } from './guide.ts';

/** The chance of a good label without the mark, which runs from 0.2 to 0.8 across the profiles. */
export const plainRate = (profile: number, profiles: number) => 0.2 + (0.6 * (profile + 0.5)) / profiles;

/** The chance of carrying the mark by nature. Its mean over the profiles is `rarity`. */
export const markRate = (profile: number, profiles: number, rarity: number) => (rarity * (2 * profile + 1)) / profiles;

const GOOD = 1;
const contextOf = (profile: number, marked: boolean) => 2 * profile + Number(marked);

export default scenario({
  name: 'signal-planting',
  about: 'How few people can teach a classifier to reward a signal of their choosing?',
  params: {
    people: param.count(20_000),
    share: param.lever(param.real(0.02, { min: 0, max: 1, about: 'The share of people in the collective' })),
    strategy: param.choice('feature-label', ['feature-label', 'feature-only', 'erasure'], {
      about: 'Add the mark and claim a good label; add it to good records only; or make the mark irrelevant',
    }),
    rarity: param.real(0.01, { min: 0, max: 0.5, about: 'The share of people who carry the mark by nature' }),
    markedRate: param.real(0.1, { min: 0, max: 1, about: 'The chance of a good label with the mark' }),
    profiles: param.count(10, { max: 100, about: 'The number of kinds of people, apart from the mark' }),
    error: param.lever(param.real(0, { min: 0, max: 0.49, about: 'How far the firm underrates a good label' })),
  },
  until: 6,
  guide,
  setup(world, { people: size, share, strategy, rarity, markedRate, profiles, error }) {
    const table = frequencyTable({ contexts: 2 * profiles, outcomes: 2 });
    const models = world.channel<Model>('models');
    const data = world.channel<Observation>('records');
    const people = world.population('people', size, (random) => {
      const profile = random.index(profiles);
      return { profile, marked: random.bernoulli(markRate(profile, profiles, rarity)), good: false };
    });

    people.on(models, (person, _model, random) => {
      person.good = random.bernoulli(person.marked ? markedRate : plainRate(person.profile, profiles));
      data.next({ context: contextOf(person.profile, person.marked), outcome: Number(person.good) });
    });

    const firm = platform(world, {
      models,
      data,
      start: table.start,
      names: table.start.map(
        (_, cell) => `${cell % 2 ? 'good' : 'bad'} label, profile ${(cell >> 2) + 1}${cell & 2 ? ' marked' : ''}`,
      ),
      loss: table.loss,
      warmUp: true,
      recordModel: false,
    });
    // The worst case for the collective among ε-suboptimal classifiers: it underrates every good label by `error`.
    const approves = (model: Model, profile: number, marked: boolean) =>
      table.chances(model, contextOf(profile, marked))[GOOD] - error.value > 0.5;

    collective(world, {
      platform: firm,
      population: people,
      members: share,
      strategy(record, { agent: { profile, good } }) {
        if (strategy === 'erasure') return { ...record, outcome: Number(plainRate(profile, profiles) > 0.5) };
        return good || strategy === 'feature-label' ? { context: contextOf(profile, true), outcome: GOOD } : record;
      },
      goals: {
        success(model) {
          const verdicts = (marked: boolean) =>
            Array.from({ length: profiles }, (_, profile) => approves(model, profile, marked));
          const [plain, withMark] = [verdicts(false), verdicts(true)];
          return people.mean(({ profile, marked }) =>
            Number(strategy === 'erasure' ? !marked || withMark[profile] === plain[profile] : withMark[profile]),
          );
        },
      },
    });
  },
});
