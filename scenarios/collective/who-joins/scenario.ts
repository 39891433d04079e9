import {
  collective,
  countermeasureNames,
  countermeasures,
  frequencyTable,
  type Model,
  networkFromTable,
  type Observation,
  param,
  platform,
  scenario,
  smallWorldNetwork,
} from 'performative';
import { map } from 'rxjs';
import { guide } from './guide.ts';
import { type Person, wordOfMouth } from './people.ts';

const [PLAIN, MARKED] = [0, 1];
const [BAD, GOOD] = [0, 1];
/** The chance that someone who is fined for nothing leaves the firm. */
const RESENTMENT = 0.1;

/** The chance of a good label without the mark. It drifts, so the firm has a reason to go on learning. */
const goodRate = (time: number) => 0.5 + 0.3 * Math.sin(time / 8);

export default scenario({
  name: 'who-joins',
  about: 'Does a collective grow or unravel, when each person weighs its cost against its benefit?',
  params: {
    data: param.table({ about: 'An edge list: source, target. Without one, a small world is generated' }),
    directed: param.flag(false, { about: 'News travels only from source to target' }),
    people: param.count(1_500, { min: 10, about: 'How many to generate' }),
    founders: param.real(0.05, { min: 0, max: 1, about: 'The share of people who start as members' }),
    rarity: param.real(0.02, { min: 0, max: 1, about: 'The share of people who carry the mark by nature' }),
    cost: param.real(0.2, { min: 0, max: 2, about: 'The median cost of being a member' }),
    spread: param.real(0.3, { min: 0, max: 2, about: 'The standard deviation of its logarithm' }),
    benefit: param.lever(param.real(1, { min: 0, max: 5, about: 'What complete success is worth to each person' })),
    reserved: param.lever(param.real(0.5, { min: 0, max: 1, about: 'The part of that which only members get' })),
    response: param.lever(param.choice('none', countermeasureNames, { about: 'What the firm does about suspects' })),
    detection: param.real(0.6, { min: 0, max: 1, about: 'The chance that it suspects a good record with the mark' }),
    falseAlarms: param.real(0.2, { min: 0, max: 1, about: 'The chance that it suspects one without' }),
    fine: param.lever(param.real(0.5, { min: 0, max: 5, about: 'The penalty, if it punishes' })),
  },
  until: 15,
  guide,
  setup(world, params) {
    const { data: edges, directed, founders, rarity, cost, spread, benefit, reserved, fine } = params;
    const network = edges
      ? networkFromTable(edges, { directed })
      : smallWorldNetwork(world.random('network'), { size: params.people, degree: 6 });
    const chosen = (share: number, name: string) => {
      const ids = world.random(name).shuffle(Array(network.size).keys());
      return new Set(ids.slice(0, Math.round(share * network.size)));
    };
    const [founding, carrying] = [chosen(founders, 'founders'), chosen(rarity, 'carriers')];
    const people = world.population<Person>('people', network.size, (random, id) => ({
      member: founding.has(id),
      cost: cost * random.logNormal(0, spread),
      fined: false,
      marked: carrying.has(id),
      thinkingTime: random.uniform(0.1, 0.9),
    }));
    people.drawOn(network);

    const models = world.channel<Model>('models');
    const data = world.channel<Observation>('records');
    people.on(models, ({ marked }, _model, random) => {
      const isGood = !marked && random.bernoulli(goodRate(world.now));
      data.next({ context: marked ? MARKED : PLAIN, outcome: isGood ? GOOD : BAD });
    });

    const { start, bounds, loss, chances } = frequencyTable({ contexts: 2, outcomes: 2 });
    const names = ['bad if plain', 'good if plain', 'bad if marked', 'good if marked'];
    const firm = platform(world, { models, data, names, start, bounds, loss, warmUp: true });
    const oddsAgainstMark = (model: Model) => chances(model, MARKED)[BAD] / chances(model, MARKED)[GOOD];

    collective(world, {
      platform: firm,
      population: people,
      members: (person) => person.member,
      strategy: () => ({ context: MARKED, outcome: GOOD }),
      // The chance that the firm approves the mark: 1 less the odds against it, and 0 at even odds or worse.
      goals: { success: (model) => Math.max(0, 1 - oddsAgainstMark(model)) },
    });

    const stakes = () => ({ benefit: benefit.value, reserved: reserved.value, fine: fine.value });
    const bulletins = wordOfMouth(world, people, network, stakes);
    let membersAtLastFit = founding.size;
    world.every(1).subscribe(() => {
      const members = people.sum((person) => Number(person.member));
      const opposition = membersAtLastFit > 0 ? membersAtLastFit * oddsAgainstMark(firm.deployed) : Infinity;
      bulletins.next({ members, opposition });
      membersAtLastFit = members;
    });

    countermeasures(world, {
      platform: firm,
      response: params.response,
      suspects: ({ context, outcome }, { random }) =>
        outcome === GOOD && random.bernoulli(context === MARKED ? params.detection : params.falseAlarms),
      penalty: {
        population: people,
        apply(person, random) {
          person.fined = true;
          if (!person.member && random.bernoulli(RESENTMENT)) people.remove(person);
        },
      },
    });
    world.record(
      'error',
      firm.learnt.pipe(map((model) => Math.abs(chances(model, PLAIN)[GOOD] - goodRate(world.now)))),
    );
    world.record('customers', world.every(1).pipe(map(() => people.size)));
  },
});
