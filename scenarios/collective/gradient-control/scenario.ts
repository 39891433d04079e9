import { clamp, collective, type Model, meanLoss, param, platform, scenario } from 'performative';

export default scenario({
  name: 'gradient-control',
  about: 'How many people does it take to steer a gradient learner to a model of their choosing?',
  params: {
    people: param.count(8_000),
    share: param.lever(param.real(0.25, { min: 0, max: 1, about: 'The share of people in the collective' })),
    target: param.lever(param.real(1, { min: -10, max: 10, about: 'The model that they want' })),
    limit: param.lever(param.real(5, { min: 0, max: 100, about: 'Members’ reports stay within ± this' })),
    urgency: param.real(4, { min: 0, max: 20, about: 'Members’ spare gradient, per unit of distance to the target' }),
    noise: param.real(1, { min: 0, max: 10, about: 'The standard deviation of honest reports, whose mean is 0' }),
    start: param.real(0, { min: -10, max: 10, about: 'The first model' }),
    learner: param.learner('gradient', { settings: { gradient: { step: 0.4 } } }),
  },
  until: 25,
  suggestions: {
    '--set share=0.1': 'too few: the model stalls at share × limit',
    '--set share=0.1 --set limit=20': 'the same few, if the firm accepts wilder reports',
  },
  setup(world, { people: size, share: members, target, limit, urgency, noise, start, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<number>('reports');
    const people = world.population('people', size, () => ({ report: 0, member: false }));

    people.on(models, (person, _model, random) => {
      person.report = random.normal(0, noise);
      person.member = false;
      data.next(person.report);
    });

    // Members cannot see the others' reports, so they estimate their mean from their own honest ones.
    const honest = { total: 0, count: 0 };
    collective(world, {
      platform: platform(world, { models, data, learner, start: [start], loss: meanLoss() }),
      population: people,
      members,
      strategy(report, { agent, share, model: [estimate] }) {
        honest.total += report;
        honest.count++;
        const othersGradient = ((1 - share) / share) * (estimate - honest.total / honest.count);
        const ownGradient = urgency * (estimate - target.value) - othersGradient;
        agent.member = true;
        agent.report = clamp(estimate - ownGradient, -limit.value, limit.value);
        return agent.report;
      },
      goals: { distance: ([estimate]) => Math.abs(estimate - target.value) },
    });
  },
});
