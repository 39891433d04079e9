// Every way in which agents act, talk, come and go, and store. As a program, this runs one of them and prints its
// figures. The time includes setting the world up and making the result. `peers/paths.py` has the same table.
import { run, scenario, smallWorldNetwork } from 'performative';
import { delay, tap } from 'rxjs';
import { cpuTimed } from './measure.js';

const exponential = (rate) => (_agent, random) => random.exponential(rate);
const anyone = (people, random) => people.get(random.index(people.size));

function work(person, _event, random) {
  person.wealth += random.uniform();
}

function receive(person, gift) {
  person.wealth += gift;
  return person.wealth;
}

/** Each may return a function that gives the total wealth, if the agents do not hold it. */
const workloads = {
  broadcast: ({ people, rounds }) => people.on(rounds, work),
  shuffled: ({ people, rounds }) => people.on(rounds, work, { shuffle: true }),
  share: ({ people, rounds }) => people.on(rounds, work, { share: 0.5 }),
  sample({ world, people, rounds }) {
    const random = world.random('sampler');
    rounds.subscribe(() => {
      for (let draw = 0; draw < 10; draw++)
        for (const person of people.sample(people.size / 10, random)) work(person, draw, random);
    });
  },
  delayed: ({ people, rounds }) => people.on(rounds, work, { after: exponential(2) }),
  clocks: ({ people }) => people.wake(exponential(1), (person, random) => work(person, undefined, random)),
  paced({ world, people, rounds }) {
    const pace = { rate: () => 0.5 + (Math.floor(world.now) % 2), changesOn: rounds };
    people.wake(exponential(1), (person, random) => work(person, undefined, random), { pace });
  },
  each({ world, people, rounds }) {
    const days = world.channel('days');
    rounds.subscribe(days);
    people.each((person, random) => days.pipe(tap((day) => work(person, day, random))));
  },
  tell({ people, rounds }) {
    const gifts = people.inbox('gifts', receive);
    people.on(rounds, (_person, _time, random) => gifts.tell([anyone(people, random)], random.uniform()));
  },
  'tell-later'({ people, rounds }) {
    const gifts = people.inbox('gifts', receive);
    const after = exponential(2);
    people.on(rounds, (_person, _time, random) => gifts.tell([anyone(people, random)], random.uniform(), { after }));
  },
  reply({ people, rounds }) {
    const gifts = people.inbox('gifts', receive);
    people.on(rounds, (person, _time, random) => {
      const onReply = (wealth) => {
        person.seen = wealth;
      };
      gifts.tell([anyone(people, random)], random.uniform(), { onReply });
    });
  },
  'rxjs-delay'({ world, people, rounds }) {
    const gifts = world.channel('gifts');
    people.on(rounds, (person, _time, random) => gifts.next([people.idOf(person), random.uniform()]));
    gifts.pipe(delay(0.5)).subscribe(([id, gift]) => receive(people.get(id), gift));
  },
  ask({ people, rounds }) {
    const gifts = people.inbox('gifts', receive);
    people.on(rounds, (person, _time, random) => {
      person.seen = gifts.ask(anyone(people, random), random.uniform());
    });
  },
  neighbours({ world, people, rounds }) {
    const network = smallWorldNetwork(world.random('network'), { size: people.size, degree: 6, rewire: 0.1 });
    people.on(rounds, (person, _time, random) => {
      const friends = people.neighbours(person, network);
      person.wealth = friends.reduce((total, { wealth }) => total + wealth, 0) / friends.length + random.uniform();
    });
  },
  turnover: ({ people, rounds }) =>
    people.on(rounds, (person, _time, random) => {
      people.remove(person);
      people.add().wealth = person.wealth + random.uniform();
    }),
  store({ world, people, rounds }) {
    const fund = world.store('fund', { total: 0 });
    people.on(rounds, (_person, _time, random) =>
      fund.update((draft) => {
        draft.total += random.uniform();
      }),
    );
    return () => fund.value.total;
  },
  record({ world, people, rounds }) {
    people.on(rounds, work);
    world.recordAll(rounds, { wealth: () => [...people].map(({ wealth }) => wealth) });
  },
};

const [name, agents, until] = process.argv.slice(2);

function setup(world) {
  const people = world.population('people', Number(agents), (random) => ({ wealth: random.uniform(), seen: 0 }));
  const total = workloads[name]({ world, people, rounds: world.every(1) }) ?? (() => people.sum((one) => one.wealth));
  world.recordAll(world.at(Number(until)), { total });
}

const { outcome, seconds } = cpuTimed(() => run(scenario({ name, until: Number(until), setup })));
console.log(JSON.stringify({ answer: outcome.last('total') / agents / until, seconds }));
