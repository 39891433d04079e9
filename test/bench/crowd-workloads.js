// Runs one crowd stream in a new process, and prints its figures. The time includes setting the world up.
import { debounceEach, meanLoss, platform, run, scenario } from 'performative';
import { startWith } from 'rxjs';
import { cpuTimed } from './measure.js';

const [name, agents, until] = process.argv.slice(2);
const exponential = (rate) => (_agent, random) => random.exponential(rate);
const idle = { observe() {}, update() {} };

const streams = {
  wakes: (people) => people.wakes(exponential(1)),
  debounced_wakes: (people) => people.wakes(exponential(1)).pipe(debounceEach(exponential(2))),
  debounced_alerts: (people, alerts) => people.events(alerts).pipe(debounceEach(exponential(2))),
  // Each item carries its deployment through the operators.
  debounced_models(people, _alerts, world) {
    const [models, data] = [world.channel('models'), world.channel('data')];
    platform(world, { models, data, start: [0], loss: meanLoss(), learner: () => idle });
    return people.events(models).pipe(debounceEach(exponential(2)));
  },
};

let acts = 0;
function setup(world) {
  const people = world.population('people', Number(agents), (random) => ({ mood: random.normal() }));
  streams[name](people, world.every(1).pipe(startWith(0)), world).subscribe(({ agent, random }) => {
    agent.mood += random.uniform() - 0.5;
    acts++;
  });
}

const { outcome, seconds } = cpuTimed(() => run(scenario({ name, until: Number(until), setup })));
console.log(JSON.stringify({ answer: acts / agents / until, events: outcome.stats.reactions, seconds }));
