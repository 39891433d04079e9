import type { Roster } from '../../kernel/agents/roster.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Sender } from '../../learning/platform/interception.ts';
import { type Belongs, Shares } from './shares.ts';

/** The collectives of one population that steer one platform. Nobody is in two, or one would overwrite the other. */
export class Rivals<Agent extends object> {
  readonly shares: Shares<Agent>;
  private readonly tests: { name: string; has: Belongs<Agent> }[] = [];
  private readonly edited = new WeakSet<object>();

  constructor(private readonly roster: Roster<Agent>) {
    this.shares = new Shares(roster);
  }

  add(name: string, has: Belongs<Agent>): void {
    this.tests.push({ name, has });
  }

  hasAnywhere(agent: Agent, id: number): boolean {
    return this.tests.some(({ has }) => has(agent, id));
  }

  /** Refuses a member of `name` who is also a member of another. */
  assertOnlyIn(name: string, agent: Agent, id: number): void {
    if (this.tests.length === 1) return;
    for (const { name: other, has } of this.tests) {
      if (other === name || !has(agent, id)) continue;
      throw new InputError(
        `${this.roster.name} #${id} belongs to both ${[name, other].sort().join(' and ')}, and only ` +
          "one can edit its samples. Give both a share, or keep one's members out of the other with `!other.has(agent)`.",
      );
    }
  }

  /** Whether `name` may edit what its member is sending. Not if a rival has, and its strategy made the agent defect. */
  takes(name: string, agent: Agent, sending: Sender): boolean {
    if (this.tests.length === 1) return true;
    if (this.edited.has(sending)) return false;
    this.assertOnlyIn(name, agent, sending.id);
    this.edited.add(sending);
    return true;
  }
}

const byPlatform = new WeakMap<object, Map<string, unknown>>();

function rivalsByPopulation(platform: object): Map<string, unknown> {
  const byPopulation = byPlatform.get(platform) ?? new Map<string, unknown>();
  byPlatform.set(platform, byPopulation);
  return byPopulation;
}

export function rivalsAt<Agent extends object>(platform: object, roster: Roster<Agent>): Rivals<Agent> {
  const byPopulation = rivalsByPopulation(platform);
  if (!byPopulation.has(roster.name)) byPopulation.set(roster.name, new Rivals(roster));
  return byPopulation.get(roster.name) as Rivals<Agent>;
}

/** A test of whether a sender is in any collective that steers `platform`, including those declared later. */
export function membershipAt(platform: object): (sender: Sender) => boolean {
  const byPopulation = rivalsByPopulation(platform) as Map<string, Rivals<object>>;
  return ({ population, agent, id }) => byPopulation.get(population)?.hasAnywhere(agent, id) ?? false;
}
