// Summary statistics of a population, for scenarios to record. They are pure functions, and draw no random numbers.
// This file has totals and means by group, and the disparity between the highest and the lowest mean.
// Read `diversity.ts` next, for the effective number of kinds (exponential entropy), Gini's coefficient and
// polarization.

import { InputError, measured } from '../kernel/errors.ts';
import { type Vector, zeros } from '../math/vectors.ts';

/** An agent whose group is numbered from 0. */
interface Grouped {
  readonly group: number;
}

/** The sum of `measure` in each of `groups` groups. Without a measure, their sizes. */
export function groupTotals<Agent extends Grouped>(
  agents: Iterable<Agent>,
  groups: number,
  measure: (agent: Agent) => number = () => 1,
): number[] {
  const totals = zeros(groups);
  for (const agent of agents) {
    if (!(Number.isInteger(agent.group) && agent.group >= 0 && agent.group < groups)) {
      throw new InputError(
        `An agent's \`group\` must be a whole number from 0 to ${groups - 1}, but is ${agent.group}.`,
      );
    }
    totals[agent.group] += measured(measure(agent), 'a group');
  }
  return totals;
}

/** The mean of `measure` in each group: NaN for one with no members. */
export function groupMeans<Agent extends Grouped>(
  agents: Iterable<Agent>,
  groups: number,
  measure: (agent: Agent) => number,
): number[] {
  const sizes = zeros(groups);
  const totals = groupTotals(agents, groups, (agent) => {
    sizes[agent.group]++;
    const value = measure(agent);
    if (!Number.isNaN(value)) return value;
    throw new InputError(
      `A measure of group ${agent.group} gave NaN, so the group would pass for empty. Leave out the agents that have no number.`,
    );
  });
  return totals.map((total, group) => total / sizes[group]);
}

/** The highest of some groups' means minus the lowest, leaving out groups with no members. */
export function disparity(means: Vector): number {
  const known = means.filter((mean) => !Number.isNaN(mean));
  return known.length === 0 ? 0 : Math.max(...known) - Math.min(...known);
}
