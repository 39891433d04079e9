import type { Population } from '../../kernel/agents/population.ts';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { Store } from '../../kernel/streams/store.ts';
import type { Model } from '../../learning/model.ts';
import type { Belongs, Shares } from './shares.ts';

/** What anyone can know of a collective. */
export interface Standing<M = Model> {
  /** The deployed model. */
  readonly model: M;
  /** The share of the population who belonged when it was deployed. */
  readonly share: number;
}

/** People who start outside, and reconsider on their own clocks. */
export interface Volunteers<Agent, M> {
  /** Whether to be a member from now on. */
  joins(agent: Agent, standing: Standing<M> & { readonly isMember: boolean }, random: Random): boolean;
  /** How often each reconsiders, on average, in a unit of time. Default 1. */
  rate?: number;
}

/** A share from 0 to 1, fixed or a lever; a test for a subgroup, asked anew each time; or volunteers. */
export type Members<Agent, M> = number | Store<number> | ((agent: Agent) => boolean) | Volunteers<Agent, M>;

/** A test of whether an agent now belongs. `name` keys the draws. */
export function membership<Agent extends object, M>(
  population: Population<Agent>,
  members: Members<Agent, M>,
  name: string,
  shares: Shares<Agent>,
  standing: () => Standing<M>,
): Belongs<Agent> {
  if (typeof members === 'function') return (agent) => members(agent);
  if (members instanceof Store || typeof members === 'number') return shares.add(name, members);
  if (typeof members?.joins === 'function')
    return volunteers(population, checkOptions('volunteers', members, ['joins', 'rate']), name, standing);
  throw new InputError("A collective's `members` must be a share, a function of an agent, or { joins }.");
}

function volunteers<Agent extends object, M>(
  population: Population<Agent>,
  { joins, rate = 1 }: Volunteers<Agent, M>,
  name: string,
  standing: () => Standing<M>,
) {
  if (!(rate > 0 && rate < Infinity)) throw new InputError(`Volunteers' \`rate\` must be positive, but is ${rate}.`);
  const joined = new WeakSet<Agent>();
  population.wake(
    (_agent, random) => random.exponential(rate),
    (agent, random) => {
      if (joins(agent, { ...standing(), isMember: joined.has(agent) }, random)) joined.add(agent);
      else joined.delete(agent);
    },
    { name },
  );
  return (agent: Agent) => joined.has(agent);
}
