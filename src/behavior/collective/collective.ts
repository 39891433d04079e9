// Algorithmic collective action: part of a population alters or withholds its own samples, to steer what a platform
// learns. The strategy is a hook on the platform's incoming data, so the scenario itself needs no change.
// Read `membership.ts` next, for who belongs: a random share, a subgroup or volunteers. `countermeasures.ts` is the
// platform's response, which may filter samples, punish their senders or stop learning. `rivals.ts` and
// `shares.ts` keep several collectives apart.

import { filter, map, merge } from 'rxjs';
import type { Actors } from '../../kernel/activity.ts';
import type { Population } from '../../kernel/agents/population.ts';
import type { Roster } from '../../kernel/agents/roster.ts';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import type { Recordable } from '../../kernel/recording/series.ts';
import { World } from '../../kernel/world.ts';
import type { Model } from '../../learning/model.ts';
import type { Origin, Sender } from '../../learning/platform/interception.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { type Members, membership, type Standing } from './membership.ts';
import { rivalsAt } from './rivals.ts';

/** What a member knows when sending. `model` is the one that it is reacting to. */
export interface Occasion<Agent, M> extends Standing<M> {
  readonly agent: Agent;
  readonly time: number;
  readonly random: Random;
}

export interface CollectiveOptions<Sample, Agent extends object, M = Model> {
  platform: Platform<Sample, M>;
  /** Those who might belong. They must send their samples in their own reactions. */
  population: Population<Agent>;
  members: Members<NoInfer<Agent>, NoInfer<M>>;
  /** Gets a copy of a member's sample. Returns what to send instead, or null to withhold it. */
  strategy(sample: NoInfer<Sample>, occasion: Occasion<NoInfer<Agent>, NoInfer<M>>): NoInfer<Sample> | null;
  /** Series to record after each deployment, by name. */
  goals?: Record<string, (model: NoInfer<M>, collective: Collective<NoInfer<Agent>>) => Recordable>;
  /** Tells several collectives apart. This one's series then begin with `NAME.`. */
  name?: string;
}

export interface Collective<Agent> {
  has(agent: Agent): boolean;
  /** The mean of `measure` over today's members. NaN if there are none. */
  mean(measure: (agent: Agent) => number): number;
}

/**
 * People who edit their own data to steer a platform. They begin with its first deployment, so a warm-up fit shows the
 * world without them. Records their goals, and their share of the population as `members`.
 */
export function collective<Sample, Agent extends object, M = Model>(
  world: World,
  options: CollectiveOptions<Sample, Agent, M>,
): Collective<Agent> {
  const {
    platform,
    population,
    members,
    strategy,
    goals = {},
    name,
  } = checkOptions('collective', options, ['platform', 'population', 'members', 'strategy', 'goals', 'name']);
  const key = `collective ${name ?? ''}`.trim();
  const { rosters, audits, tamperer } = World.contentsOf(world);
  const roster = rosters.get(population.name) as Roster<Agent>;
  const { memberships } = roster;
  if (memberships.has(name ?? 'collective'))
    throw new Error('There are several collectives, so give each its own `name`.');
  const rivals = rivalsAt(platform, roster);
  let share = 0;
  const belongs = membership(population, members, key, rivals.shares, () => ({ model: platform.deployed, share }));
  const has = (agent: Agent) => belongs(agent);
  rivals.add(key, belongs);
  memberships.set(name ?? 'collective', (agent) => has(agent as Agent));
  function count(): number {
    let found = 0;
    for (const id of belongs.candidates?.() ?? roster.ids) {
      const agent = roster.agents[id];
      if (!agent || !belongs(agent, id)) continue;
      rivals.assertOnlyIn(key, agent, id);
      found++;
    }
    return found;
  }
  const self: Collective<Agent> = {
    has,
    mean: (measure) => population.sum((agent) => (has(agent) ? measure(agent) : 0)) / count(),
  };

  const received = { fromPopulation: 0, fromNobody: 0 };
  audits.push(() => {
    if (received.fromPopulation > 0 || share === 0 || received.fromNobody < share * population.size) return;
    throw new InputError(
      `The ${key} could edit nothing: the platform's samples came from no agent, and none from the ${population.name}. ` +
        `Send each one inside its sender's reaction, as in ${population.name}.on(models, (agent) => data.next(…)).`,
    );
  });

  function concerns(sender: Sender | undefined): boolean {
    if (!sender) received.fromNobody++;
    if (sender?.population !== roster.name) return false;
    received.fromPopulation++;
    const agent = sender.agent as Agent;
    return platform.deployments > 0 && belongs(agent, sender.id) && rivals.takes(key, agent, sender);
  }
  const exempts = (senders: Actors, id: number) => senders === roster && !!belongs.never?.(id);
  const noteExempt = () => void received.fromPopulation++;
  // When claims are tested against agents who see only the starting model, members are among them.
  const seen = (model: M) => (tamperer?.modelFault === 'unseen' ? platform.deployed : model);
  const edit = (sample: Sample, { sender, model, time, random }: Origin<M>) =>
    strategy(sample, { agent: sender?.agent as Agent, share, model: seen(model), time, random });
  platform.intercept(Object.assign(edit, { concerns, exempts, noteExempt, knowsLeavers: true }), key);

  const prefix = name === undefined ? '' : `${name}.`;
  // These alarms ring after the platform's own, so goals see the new model and people's immediate reactions to it.
  const deployments = merge(world.at(0), world.every(platform.every)).pipe(filter(() => !platform.hasDiverged));
  for (const [series, goal] of Object.entries(goals)) {
    world.record(prefix + series, deployments.pipe(map(() => goal(platform.deployed, self))));
  }
  const recount = () => {
    share = count() / Math.max(1, population.size);
    return share;
  };
  world.record(`${prefix}members`, platform.learnt.pipe(map(recount)));
  return self;
}
