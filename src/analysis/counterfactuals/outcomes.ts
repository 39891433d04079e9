import { copy } from '../../kernel/copy.ts';
import { World } from '../../kernel/world.ts';
import { platformsOf } from '../../learning/platform/platforms.ts';
import type { Fields } from '../fields.ts';
import { Flattener } from './flatten.ts';
import { type Subtract, subtraction } from './rounding.ts';

/** The fields of an outcome that the agent does not keep itself. */
export const MEMBER_OF = 'memberOf';
export const SENT = 'sentSample';

export const isUnder = (path: string, field: string) => path === field || path.startsWith(`${field}.`);

/** The outcomes of one population, by identity. */
export type Outcomes = Record<string, Fields>;

/** What has become of a world's agents: their states, their collectives, and the last sample that each got through. */
export class OutcomeReader {
  /** For each platform, by the path of its samples and then by sender. */
  private readonly sent = new Map<string, WeakMap<object, unknown>>();

  /** Make it before the world runs. Keeping samples costs a copy of each. */
  constructor(
    private readonly world: World,
    keepsSamples: boolean,
  ) {
    const { engine } = World.contentsOf(world);
    const platforms = keepsSamples ? platformsOf(world) : [];
    for (const platform of platforms) {
      const bySender = new WeakMap<object, unknown>();
      this.sent.set(platforms.length > 1 ? `${SENT}.${platform.name}` : SENT, bySender);
      platform.watch((sample) => {
        const sender = engine.activity.roster?.agents[engine.member];
        if (sender) bySender.set(sender, copy(sample));
      });
    }
  }

  read(population: string): Outcomes {
    const { rosters } = World.contentsOf(this.world);
    const roster = rosters.get(population);
    const flattener = new Flattener([...rosters.items.values()]);
    const outcomes: Outcomes = {};
    for (const id of roster.living()) {
      const agent = roster.agents[id] as object;
      const fields: Fields = {};
      flattener.addState(agent, fields);
      for (const [name, has] of roster.memberships) fields[`${MEMBER_OF}.${name}`] = Boolean(has(agent));
      for (const [path, bySender] of this.sent) flattener.add(bySender.get(agent), path, fields);
      outcomes[roster.identity(id)] = fields;
    }
    return outcomes;
  }
}

/** How one agent differs between two runs. */
export interface Difference {
  /** Euclidean. It is 0 only for an agent who is not affected. */
  distance: number;
  /** Changed minus baseline, for each field that is a number or a flag in both. */
  effects: Record<string, number>;
}

/** Compares the agents of one population across two runs, leaving out differences of mere rounding. */
export class Differences {
  private readonly runs: Fields[][];
  private readonly subtractions = new Map<string, Subtract>();

  constructor(
    private readonly baseline: Outcomes,
    private readonly changed: Outcomes,
    private readonly outcome?: string,
  ) {
    this.runs = [Object.values(baseline), Object.values(changed)];
  }

  /** Everyone who is in either run. */
  identities(): string[] {
    return [...Object.keys(this.baseline), ...Object.keys(this.changed).filter((id) => !(id in this.baseline))];
  }

  subtract(path: string, before: number, after: number): number {
    if (before === after) return 0;
    const subtract = this.subtractions.get(path) ?? subtraction(this.runs, (fields) => fields[path]);
    this.subtractions.set(path, subtract);
    return subtract(before, after);
  }

  /** Whatever cannot be subtracted is 1 apart if it differs, as a flag is. So is an agent from its own absence. */
  of(identity: string): Difference {
    const { outcome } = this;
    const [before, after] = [this.baseline[identity], this.changed[identity]];
    const effects: Record<string, number> = {};
    if (!before || !after) return { distance: 1, effects };
    const squares = { kept: 0, sent: 0 };
    const compare = (path: string) => {
      if (outcome !== undefined && !isUnder(path, outcome)) return;
      const [a, b] = [before[path], after[path]];
      const areNumbers = typeof a !== 'string' && typeof b !== 'string';
      const effect = areNumbers ? this.subtract(path, Number(a), Number(b)) : Number.NaN;
      const part = outcome === undefined && isUnder(path, SENT) ? 'sent' : 'kept';
      squares[part] += Number.isNaN(effect) ? Number(!Object.is(a, b)) : effect ** 2;
      if (part === 'kept' && !Number.isNaN(effect)) effects[path] = effect;
    };
    for (const path in before) compare(path);
    for (const path in after) if (!(path in before)) compare(path);
    // A sample mostly repeats its sender's state, so it counts only where that shows nothing.
    return { distance: Math.sqrt(squares.kept || squares.sent), effects };
  }
}
