import {
  collective,
  distance,
  dot,
  type Example,
  type Model,
  param,
  platform,
  scenario,
  squaredLoss,
  zeros,
} from 'performative';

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
    features: param.count(30, { max: 60, about: 'The number of features of an item' }),
    noise: param.real(2, { min: 0, max: 10, about: 'The standard deviation of a rating, given the features' }),
  },
  until: 15,
  suggestions: {
    '--set tactic=strike': 'the leader hardly misses three users in ten',
    '--set tactic=strike --set share=0.95': 'a strike closes the gap only if nearly everyone joins',
    '--set tactic=contribute --set share=0.05': 'one user in twenty about halves the lead by helping the rival',
  },
  setup(world, { users, rivalUsers, share, tactic, features: dimension, noise }) {
    const taste = zeros(dimension).fill(1 / Math.sqrt(dimension));

    /** Each round its users rate one new item each, and it fits their taste afresh. */
    function firm(name: string, size: number) {
      const models = world.channel<Model>(`${name} models`);
      const data = world.channel<Example>(`${name} ratings`);
      const population = world.population(`${name} users`, size, () => ({ rating: 0 }));
      population.on(models, (user, _model, random) => {
        const features = random.normals(dimension);
        user.rating = random.normal(dot(taste, features), noise);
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
      strategy(rating) {
        if (tactic.value !== 'strike') rival.data.next(rating);
        return tactic.value === 'contribute' ? rating : null;
      },
      goals: {
        lead: (model) => errorOf(rival.platform.deployed) - errorOf(model),
        leaderError: errorOf,
        rivalError: () => errorOf(rival.platform.deployed),
      },
    });
  },
});
