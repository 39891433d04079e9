// A trace cannot see a variable that one closure writes and another reads. So each dead end of the trace is knocked out
// in a twin of the pilot run. With common random numbers, whatever then behaves differently depends on it.

import { EMPTY } from 'rxjs';
import type { Tamperer } from '../../kernel/agents/tampering.ts';
import { copy } from '../../kernel/copy.ts';
import { messageOf, RunError } from '../../kernel/errors.ts';
import { hashOf } from '../../kernel/guards/shared-data.ts';
import type { Part, Trace } from '../../kernel/recording/trace.ts';
import type { Wiring } from '../../kernel/recording/wiring.ts';
import { type Contents, World } from '../../kernel/world.ts';
import type { Scenario } from '../scenario.ts';
import { type RunOptions, Simulation } from '../simulation.ts';
import { arrowOf, type Influence, reachedFrom, relevantParts, type Survey } from './diagram.ts';

/** A budget of reactions, not of seconds, so that a pilot run finds the same on any computer. */
export const MOST_REACTIONS = 100_000;
/** Whatever the budget, a loop gets this many rounds to close, after the last intervention. */
const FEWEST_ROUNDS = 3;
/** When to look, as shares of the run. */
export const LOOKS = [0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1];
const MOST_TWINS = 12;

/** Switches off all that a population does of its own accord. It still answers its inboxes, which others may await. */
const switchingOff = (name: string): Tamperer => ({
  modelFault: undefined,
  on: ({ population }, stream, react) => [population === name ? EMPTY : stream, react],
  reaction: ({ population, label }, react) => ({ react, isOff: population === name && label.startsWith('waking') }),
  pipeline: ({ population }, pipeline) => (population === name ? () => EMPTY : pipeline),
});

/** By sender and receiver, a hash of all that has been sent. A population's own entry is of its members' states. */
type Behaviour = ReadonlyMap<string, ReadonlyMap<string, number>>;

/** A traced run, perhaps `without` one of its parts. */
function pilot(scenario: Scenario, options: RunOptions, without?: Part) {
  const hashes = new Map<string, Map<string, number>>();
  function fold(from: string, to: string, data: unknown): void {
    const own = hashes.get(from) ?? new Map<string, number>();
    hashes.set(from, own.set(to, hashOf([own.get(to), data])));
  }
  function prepare(contents: Contents): void {
    const wiring = contents.engine.wiring as Wiring;
    wiring.onSending = fold;
    if (without?.kind === 'population') contents.tamperer = switchingOff(without.name);
    else if (without?.kind === 'platform') contents.tamperer = { ...switchingOff(''), modelFault: 'frozen' };
    else wiring.muted = without?.id;
  }
  const simulation = new Simulation(scenario, options, { isTraced: true, prepare });
  const { engine, rosters, platforms } = World.contentsOf(simulation.world);
  const wiring = engine.wiring as Wiring;
  const lastChange = Math.max(0, ...(options.interventions ?? []).map(({ at }) => at));
  const longestRound = Math.max(0, ...[...platforms.items.values()].map(({ every }) => every)) || 1;
  return {
    simulation,
    wiring,
    isLongEnough: () => engine.reactions > MOST_REACTIONS && engine.now >= lastChange + FEWEST_ROUNDS * longestRound,
    look(time: number): Behaviour {
      simulation.advance(time);
      for (const roster of rosters.items.values()) fold(wiring.idOf(roster), wiring.idOf(roster), roster.agents);
      return copy(hashes);
    },
  };
}

type Looks = { time: number; hashes: Behaviour }[];

/** The `suspects` that behave differently in `twin`, apart from those whose change the known arrows explain. */
function dependants(
  twin: ReturnType<typeof pilot>,
  looks: Looks,
  suspects: readonly Part[],
  arrows: readonly Influence[],
  relevant: ReadonlySet<string>,
) {
  const reach = new Map(suspects.map(({ id }) => [id, reachedFrom([id], arrows)]));
  const leads = (from: Part, to: Part) => reach.get(from.id)?.has(to.id);
  const found: Part[] = [];
  const unexplained = () => suspects.filter((part) => !found.some((known) => known === part || leads(known, part)));
  for (const { time, hashes } of looks) {
    if (unexplained().length === 0) break;
    try {
      const own = twin.look(time);
      const changed = unexplained().filter(({ id }) => {
        const [before, after] = [hashes.get(id), own.get(id)];
        return [...relevant].some((to) => before?.get(to) !== after?.get(to));
      });
      for (const part of changed) {
        const isDownstream = changed.some((other) => leads(other, part) && !leads(part, other));
        if (!isDownstream && unexplained().includes(part)) found.push(part);
      }
    } catch (error) {
      // An agent who fails for want of a value was reading it.
      const culprit = error instanceof RunError ? error.culprit : undefined;
      return [...found, ...unexplained().filter(({ name }) => culprit?.startsWith(`${name} #`))];
    }
  }
  return found;
}

function influencesIn({ parts, flows }: Trace, looks: Looks, twinWithout: (part: Part) => ReturnType<typeof pilot>) {
  const arrows = flows.map(arrowOf).filter(({ from, to }) => from !== to);
  const relevant = relevantParts(parts, arrows);
  const leadsTo = ({ id }: Part, holds: (to: string) => boolean) =>
    arrows.some(({ from, to }) => from === id && holds(to));
  const record = parts.find(({ kind }) => kind === 'record')?.id;
  const isDeadEnd = (part: Part) =>
    part.kind === 'population'
      ? !leadsTo(part, (to) => relevant.has(to))
      : (part.kind === 'listener' || part.kind === 'clock') &&
        !relevant.has(part.id) &&
        !leadsTo(part, (to) => to === record);
  const suspects = parts
    .filter(({ id }) => relevant.has(id) && looks.at(-1)?.hashes.has(id))
    .sort((a, b) => Number(b.kind === 'population') - Number(a.kind === 'population'));
  const active = arrows.filter(({ isIdle }) => !isIdle);
  const influencesOf = (part: Part): Influence[] => {
    const known = reachedFrom([part.id], active);
    const others = suspects.filter((other) => other !== part && !known.has(other.id));
    const found = others.length > 0 ? dependants(twinWithout(part), looks, others, active, relevant) : [];
    return found.map(({ id }) => ({ from: part.id, to: id }));
  };
  const influences = parts.filter(isDeadEnd).slice(0, MOST_TWINS).flatMap(influencesOf);

  // A learner, or a pipe that records, may set a variable too. Only all platforms can be frozen, so there must be just one.
  const [platform, ...rivals] = parts.filter(({ kind }) => kind === 'platform');
  if (!platform || rivals.length > 0) return influences;
  const reached = reachedFrom([platform.id], [...active, ...influences]);
  const isSeen = parts.some(({ id, kind }) => kind === 'population' && reached.has(id));
  return isSeen ? influences : [...influences, ...influencesOf(platform)];
}

/** Traces the start of a run or, if `isWhole`, all of it. A run that fails is traced up to its failure. */
export function survey(scenario: Scenario, options: RunOptions, isWhole = false): Survey {
  const baseline = pilot(scenario, options);
  const { simulation, wiring } = baseline;
  const looks: Looks = [];
  let failure: string | undefined;
  try {
    for (const share of LOOKS) {
      const time = Number((share * simulation.until).toPrecision(12));
      const hashes = baseline.look(time);
      // The scenario may have stopped the run, and might never stop a twin.
      looks.push({ time: simulation.now, hashes });
      if (simulation.now < time - 1e-6 || (!isWhole && baseline.isLongEnough())) break;
    }
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    failure = messageOf(error.cause);
  }
  const { trace } = wiring;
  const influences = influencesIn(trace, looks, (part) => pilot(scenario, options, part));
  return { trace, influences, time: simulation.now, ...(failure !== undefined && { failure }) };
}
