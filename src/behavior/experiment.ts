import type { Population } from '../kernel/agents/population.ts';
import { checkOptions, InputError } from '../kernel/errors.ts';
import type { Random } from '../kernel/random/random.ts';
import type { Store } from '../kernel/streams/store.ts';
import type { World } from '../kernel/world.ts';

export interface ExperimentOptions {
  /** The share that is treated. With a lever, the test can be widened or rolled out in mid-run. */
  share: number | Store<number>;
  /** The series for the mean outcome over both arms. */
  outcome: string;
  /** Tells several experiments apart. Treated minus control is the series `NAMELift`. Default: `test`. */
  name?: string;
  /** The length of a round. Default 1. */
  every?: number;
}

/** An A/B test. Widening it only ever moves units from control to treatment. */
export interface Experiment {
  /** Whether one occasion, such as a page, is treated. It takes one draw, whatever the share. */
  assign(random: Random): boolean;
  /** Whether an agent is treated. The answer stays the same for as long as the share does. */
  treats<Agent extends object>(population: Population<Agent>, agent: Agent): boolean;
  /** Counts one unit's outcome towards this round. */
  observe(treated: boolean, outcome: number): void;
}

const emptyArm = () => ({ total: 0, count: 0 });

/** Records the mean outcome of each round, and the lift of each round in which both arms were observed. */
export function experiment(world: World, options: ExperimentOptions): Experiment {
  const {
    share,
    outcome,
    name = 'test',
    every = 1,
  } = checkOptions('experiment', options, ['share', 'outcome', 'name', 'every']);
  const means = world.channel<number>(`${name} outcomes`);
  const lifts = world.channel<number>(`${name} lifts`);
  world.record(outcome, means);
  world.record(`${name}Lift`, lifts);

  let [control, treatment] = [emptyArm(), emptyArm()];
  world.every(every).subscribe(() => {
    const [a, b] = [control, treatment];
    [control, treatment] = [emptyArm(), emptyArm()];
    if (a.count + b.count > 0) means.next((a.total + b.total) / (a.count + b.count));
    if (a.count > 0 && b.count > 0) lifts.next(b.total / b.count - a.total / a.count);
  });

  const assign = (random: Random) => {
    const chance = typeof share === 'number' ? share : share.value;
    if (chance >= 0 && chance <= 1) return random.bernoulli(chance);
    throw new InputError(`The share of experiment "${name}" must be from 0 to 1, but is ${chance}. Write 10% as 0.1.`);
  };

  return {
    assign,
    treats: (population, agent) => assign(population.randomFor(agent, `arm of ${name}`)),
    observe(treated, value) {
      if (!Number.isFinite(value)) throw new RangeError(`An outcome must be a finite number, but is ${value}.`);
      const arm = treated ? treatment : control;
      arm.total += value;
      arm.count++;
    },
  };
}
