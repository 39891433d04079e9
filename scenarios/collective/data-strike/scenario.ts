import {
  collective,
  distance,
  dot,
  type Example,
  type Model,
  param,
  platform,
  type Random,
  scenario,
  squaredLoss,
  zeros,
} from 'performative';
import { guide } from './guide.ts';

/** Apart from the item, a user's ratings have a variance of noise² on average. */
const newUser = (random: Random) => ({
  generosity: random.normal(0, 0.5),
  /** How much its mood shows in its ratings. */
  moodiness: Math.sqrt(random.uniform(0.1, 1.4)),
  mood: random.normal(),
  /** How much of its mood carries over to the next round. */
  inertia: random.uniform(0, 0.8),
  /** How much hardship it bears before it gives up a strike, and how much it has borne. */
  resolve: random.exponential(),
  borne: 0,
  striking: false,
  rating: 0,
});

export default scenario({
  name: 'data-strike',
  about: 'Do users gain more leverage by withholding their data, or by giving it to a rival?',
  params: {
    users: param.count(2_000, { about: 'The leading firm’s users' }),
    rivalUsers: param.count(120, { about: 'The rival’s users' }),
    share: param.lever(param.real(0.3, { min: 0, max: 1, about: 'The share of the leader’s users who take part' })),
    tactic: param.lever(
      param.choice('switch', ['strike', 'contribute', 'switch'], {
        about: 'Withhold data from the leader, copy it to the rival, or both',
      }),
    ),
    hardship: param.real(0, { min: 0, max: 5, about: 'What a round on strike costs, where the mean resolve is 1' }),
    features: param.count(30, { max: 60, about: 'The number of features of an item' }),
    noise: param.real(2, { min: 0, max: 10, about: 'The standard deviation of a rating, given the features' }),
  },
  until: 15,
  guide,
  setup(world, { users, rivalUsers, share, tactic, hardship, features: dimension, noise }) {
    const taste = zeros(dimension).fill(1 / Math.sqrt(dimension));

    /** Each round its users rate one new item each, and it fits their taste afresh. */
    function firm(name: string, size: number) {
      const models = world.channel<Model>(`${name} models`);
      const data = world.channel<Example>(`${name} ratings`);
      const population = world.population(`${name} users`, size, newUser);
      population.on(models, (user, _model, random) => {
        const features = random.normals(dimension);
        user.mood = random.normal(user.inertia * user.mood, Math.sqrt(1 - user.inertia ** 2));
        user.rating = dot(taste, features) + noise * (user.generosity + user.moodiness * user.mood);
        user.striking = false;
        data.next({ features, label: user.rating });
      });
      const problem = { start: zeros(dimension), loss: squaredLoss(), warmUp: true, recordModel: false };
      return { data, population, platform: platform(world, { name, models, data, ...problem }) };
    }

    // The rival refits first, so that both firms use a rating one round after it is given.
    const rival = firm('rival', rivalUsers);
    const leader = firm('leader', users);
    const errorOf = (model: Model) => distance(model, taste) ** 2;

    collective(world, {
      platform: leader.platform,
      population: leader.population,
      members: share,
      strategy(rating, { agent: user }) {
        if (tactic.value !== 'strike') rival.data.next(rating);
        user.striking = tactic.value !== 'contribute' && user.borne <= user.resolve;
        if (!user.striking) return rating;
        user.borne += hardship;
        return null;
      },
      goals: {
        lead: (model) => errorOf(rival.platform.deployed) - errorOf(model),
        leaderError: errorOf,
        rivalError: () => errorOf(rival.platform.deployed),
        striking: () => leader.population.mean((user) => Number(user.striking)),
      },
    });
  },
});
