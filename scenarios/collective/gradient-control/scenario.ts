import {
  clamp,
  collective,
  countermeasureNames,
  countermeasures,
  type Model,
  meanLoss,
  param,
  platform,
  scenario,
} from 'performative';
import { filter } from 'rxjs';
import { guide } from './guide.ts';
import { changeMood, newPerson, type Person } from './people.ts';
import { noteObjection, TACTICS, tacticNames } from './tactics.ts';

/** The share of suspects in a round at which a firm that may `stop` does so. */
const TOLERANCE = 0.1;

export default scenario({
  name: 'gradient-control',
  about: 'How many people does it take to steer a gradient learner to a model of their choosing?',
  params: {
    people: param.count(8_000),
    share: param.lever(param.real(0.25, { min: 0, max: 1, about: 'The share of people in the collective' })),
    target: param.lever(param.real(1, { min: -10, max: 10, about: 'The model that they want' })),
    limit: param.lever(param.real(5, { min: 0, max: 100, about: 'Members’ reports stay within ± this' })),
    tactic: param.choice('steer', tacticNames, {
      about: 'Cancel the others’ pull, report the limit, or find how far from the model a report may be',
    }),
    urgency: param.real(4, { min: 0, max: 20, about: 'Members’ spare gradient, per unit of distance to the target' }),
    opponents: param.real(0, { min: 0, max: 1, about: 'The share in a second collective, which wants -target' }),
    mean: param.lever(param.real(0, { min: -10, max: 10, about: 'The mean honest view when the model is 0' })),
    sensitivity: param.real(0, { min: -1, max: 1, about: 'How far honest views follow the model, on average' }),
    noise: param.real(1, { min: 0, max: 10, about: 'The standard deviation of honest views' }),
    dissenters: param.real(0, { min: 0, max: 0.5, about: 'The share whose honest view is 4 × noise below the rest' }),
    response: param.lever(param.choice('none', countermeasureNames, { about: 'What the firm does about suspects' })),
    cutoff: param.real(2, { min: 0, max: 100, about: 'It suspects a report that is further than this from its model' }),
    start: param.real(0, { min: -10, max: 10, about: 'The first model' }),
    learner: param.learner('gradient', { settings: { gradient: { step: 0.4 } } }),
  },
  until: 25,
  guide,
  setup(world, params) {
    const { target, limit, tactic, urgency, opponents, mean, sensitivity, noise, dissenters, cutoff } = params;
    const models = world.channel<Model>('models');
    const data = world.channel<number>('reports');
    const people = world.population('people', params.people, (random) => newPerson(random, dissenters));

    people.on(models, (person, [estimate], random) => {
      changeMood(person, random);
      person.report = mean.value + noise * (person.opinion + person.mood) + person.sway * sensitivity * estimate;
      person.member = false;
      data.next(person.report);
    });

    const firm = platform(world, { models, data, learner: params.learner, start: [params.start], loss: meanLoss() });

    /** One collective, which wants `side` × target. */
    function campaign(side: 1 | -1) {
      // Members cannot see the others' reports, so they estimate their mean from their own honest ones.
      const honest = { total: 0, count: 0 };
      return {
        platform: firm,
        population: people,
        strategy(view: number, { agent, share, model: [estimate] }: { agent: Person; share: number; model: Model }) {
          honest.total += view;
          honest.count++;
          const others = honest.total / honest.count;
          const wish = TACTICS[tactic](agent, { estimate, target: side * target.value, share, others, urgency });
          agent.member = true;
          agent.report = clamp(wish, -limit.value, limit.value);
          agent.tried = Math.abs(agent.report - estimate);
          return agent.report;
        },
        goals: { distance: ([estimate]: Model) => Math.abs(estimate - side * target.value) },
      };
    }
    collective(world, { ...campaign(1), members: params.share });
    if (opponents > 0) collective(world, { ...campaign(-1), members: opponents, name: 'opponents' });

    let bystandersLost = 0;
    countermeasures(world, {
      platform: firm,
      response: params.response,
      suspects: (report, { model: [estimate] }) => Math.abs(report - estimate) > cutoff,
      tolerance: TOLERANCE,
      notice: { population: people, apply: noteObjection },
      penalty: {
        population: people,
        apply(person) {
          noteObjection(person);
          if (++person.fines <= person.patience) return;
          if (!person.member) bystandersLost++;
          people.remove(person);
        },
      },
    });

    // These count everyone, also those who have since left.
    const everyone = [...people];
    const minority = everyone.filter(({ dissents }) => dissents);
    const rounds = world.every(1).pipe(filter(() => !firm.hasDiverged));
    function gapTo(group: Person[]) {
      const opinion = group.reduce((total, person) => total + person.opinion, 0) / group.length;
      return () => Math.abs(firm.deployed[0] - mean.value - noise * opinion);
    }
    world.recordAll(rounds, {
      error: gapTo(everyone),
      lost: () => bystandersLost / everyone.length,
      ...(minority.length > 0 && { neglect: gapTo(minority) }),
    });
  },
});
