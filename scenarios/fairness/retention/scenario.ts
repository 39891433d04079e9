import {
  churn,
  disparity,
  groupMeans,
  groupTotals,
  type Model,
  meanLoss,
  param,
  platform,
  scenario,
  worstGroupLoss,
} from 'performative';
import { guide } from './guide.ts';

const WISHES = [1, -1];

export default scenario({
  name: 'retention',
  about: 'Does a service that starts out fair to two groups stay fair, when the badly served leave?',
  params: {
    newcomers: param.count(100, { max: 100_000, about: 'People who join each group every round, and start in it' }),
    loyalty: param.lever(param.real(0.9, { min: 0, max: 1, about: 'The chance that a perfectly served user stays' })),
    impatience: param.lever(
      param.real(0.5, { min: 0, max: 5, about: 'How fast that chance falls with the squared error suffered' }),
    ),
    objective: param.choice('average', ['average', 'worst-group'], { about: 'Whose loss the service minimizes' }),
    learner: param.learner('retrain'),
  },
  until: 120,
  guide,
  setup(world, { newcomers, loyalty, impatience, objective, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<number>('wishes');
    const users = world.population('users', 2 * newcomers, (_random, id) => ({ error: 0, group: id % 2, rounds: 0 }));
    const errorOf = (group: number, model: Model) => (model[0] - WISHES[group]) ** 2;

    churn(users, models, {
      stays: ({ group }, model) => loyalty.value * Math.exp(-impatience.value * errorOf(group, model)),
      newcomers: 2 * newcomers,
    });
    users.on(models, (user, model) => {
      user.error = errorOf(user.group, model);
      user.rounds++;
      data.next(WISHES[user.group]);
    });

    world.recordAll(models, {
      sizes: () => groupTotals(users, 2),
      disparity: () => disparity(groupMeans(users, 2, (user) => user.error)),
    });
    const loss = objective === 'average' ? meanLoss() : worstGroupLoss(meanLoss(), (wish) => wish);
    platform(world, { models, data, learner, loss, start: [0], bounds: [[-1, 1]] });
  },
});
