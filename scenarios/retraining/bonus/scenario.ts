import {
  dot,
  type Example,
  InputError,
  type Model,
  param,
  platform,
  quadraticResponse,
  scale,
  scenario,
  squaredLoss,
} from 'performative';
import { map } from 'rxjs';
import { gamingIsEmpty } from './analyst.ts';
import { guide } from './guide.ts';

export default scenario({
  name: 'bonus',
  about: 'When does it pay to model how employees game their score, rather than to try scores out?',
  params: {
    employees: param.count(500, { about: 'How many are reviewed each round' }),
    bonus: param.lever(param.real(1, { min: 0, max: 5, about: 'The pay for each point of score' })),
    costs: param.reals([1], { min: 0.1, max: 100, about: 'For each feature, how dear it is to inflate' }),
    talent: param.real(3, { min: -5, max: 5, about: 'How much each natural feature adds to performance' }),
    spillover: param.lever(
      param.real(0, { min: -0.9, max: 0.9, about: 'The share of the score that turns into real performance' }),
    ),
    turnover: param.real(0.2, { min: 0, max: 1, about: 'The chance each round that a job goes to someone new' }),
    start: param.real(0, { min: -10, max: 10, about: 'The first weight of each feature' }),
    learner: param.learner('plug-in', { about: 'How the firm learns its score' }),
  },
  until: 40,
  guide,
  setup(world, { employees: size, bonus, costs, talent, spillover, turnover, start, learner }) {
    if (costs.length === 0) throw new InputError('costs needs a number for each feature, as in --set costs=1,4.');
    const models = world.channel<Model>('models');
    const reviews = world.channel<Example>('reviews');
    const eases = costs.map((cost) => 1 / cost);
    const worth = costs.map(() => talent);
    const employees = world.population('employees', size, (random) => ({
      score: 0,
      performance: 0,
      gained: 0,
      natural: random.normals(costs.length),
    }));

    employees.on(models, (employee, weights, random) => {
      if (random.bernoulli(turnover)) employee.natural = random.normals(costs.length);
      // Inflating a feature by e costs cost × e² / 2, and they go on until a further step costs what it earns.
      const features = quadraticResponse(employee.natural, weights, scale(eases, bonus.value));
      employee.score = dot(weights, features);
      employee.gained = employee.score - dot(weights, employee.natural);
      employee.performance = dot(worth, employee.natural) + spillover.value * employee.score;
      reviews.next({ features, label: employee.performance });
    });

    world.record(
      'squaredError',
      models.pipe(map(() => employees.mean(({ score, performance }) => (score - performance) ** 2))),
    );
    platform(world, {
      models,
      data: reviews,
      learner,
      start: costs.map(() => start),
      names: costs.map((_, feature) => `weight ${feature + 1}`),
      bounds: costs.map(() => [-10, 10]),
      loss: squaredLoss(),
      response: gamingIsEmpty,
    });
  },
});
