import type { Observable } from 'rxjs';
import type { Population } from '../kernel/agents/population.ts';
import { checkOptions, InputError } from '../kernel/errors.ts';

export interface ChurnOptions<Agent, Event> {
  /** The chance that a member stays. */
  stays(agent: Agent, event: Event): number;
  /** How many join, made by the population's own `create`. Default 0. */
  newcomers?: number | ((event: Event) => number);
}

/** At every event of `stream` each member stays or leaves for good, and then newcomers join. */
export function churn<Agent extends object, Event>(
  population: Population<Agent>,
  stream: Observable<Event>,
  options: ChurnOptions<Agent, Event>,
): void {
  const { stays, newcomers = 0 } = checkOptions('churn', options, ['stays', 'newcomers']);
  population.on(
    stream,
    (agent, event, random) => {
      const chance = stays(agent, event);
      if (!(chance >= 0 && chance <= 1)) {
        throw new InputError(
          `The chance that one of the ${population.name} stays must be from 0 to 1, but is ${chance}.`,
        );
      }
      if (!random.bernoulli(chance)) population.remove(agent);
    },
    { name: 'churn' },
  );
  stream.subscribe((event) => {
    const count = typeof newcomers === 'number' ? newcomers : newcomers(event);
    if (!(Number.isInteger(count) && count >= 0)) {
      throw new InputError(`The number of new ${population.name} must be whole and zero or more, but is ${count}.`);
    }
    for (let joined = 0; joined < count; joined++) population.add();
  });
}
