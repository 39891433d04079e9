import type { Roster } from '../../kernel/agents/roster.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Store } from '../../kernel/streams/store.ts';
import { sum } from '../../math/vectors.ts';

/** Shares such as 0.1, 0.2 and 0.7 may sum to a little over 1. */
const ROUNDING = 1e-9;

/** Whether an agent now belongs. A caller that knows the agent's id saves a look-up by giving it. */
export interface Belongs<Agent> {
  (agent: Agent, id?: number): boolean;
  /** The ids of all members, in order. It spares a count asking everyone. */
  candidates?(): readonly number[];
  /** True of an agent who cannot become a member. */
  never?(id: number): boolean;
}

/** One collective's share, and its stretch as it was when the share was `placed`. */
interface Claim {
  readonly name: string;
  share(): number;
  placed: number;
  start: number;
  end: number;
  /** The members, among the first `searched` ids. */
  ids: number[];
  searched: number;
}

const hasChanged = (claim: Claim) => claim.share() !== claim.placed;

/**
 * Divides a population among collectives. Each agent has one uniform draw for life, and each collective a stretch of
 * the unit interval that only widens as its share grows, so a larger share contains every smaller one.
 */
export class Shares<Agent extends object> {
  /** In order of name, so that the order of declaration does not matter. */
  private readonly claims: Claim[] = [];
  /** Those whose share is a lever. */
  private readonly movable: Claim[] = [];
  /** By id, made when first needed. */
  private draws: number[] = [];

  constructor(private readonly roster: Roster<Agent>) {}

  /** Returns a test of whether an agent now belongs. */
  add(name: string, given: number | Store<number>): Belongs<Agent> {
    const share = () => (typeof given === 'number' ? given : given.value);
    const claim: Claim = { name, share, placed: 0, start: 0, end: 0, ids: [], searched: 0 };
    this.claims.push(claim);
    this.claims.sort((a, b) => (a.name < b.name ? -1 : 1));
    if (typeof given !== 'number') this.movable.push(claim);
    this.draws = [];
    this.place();
    const belongs = (agent: Agent, id = this.roster.memberId(agent)) => {
      this.followLevers();
      return this.covers(claim, id);
    };
    return Object.assign(belongs, {
      candidates: () => this.idsIn(claim),
      never: (id: number) => this.movable.length === 0 && !this.covers(claim, id),
    });
  }

  private followLevers(): void {
    if (this.movable.length > 0 && this.movable.some(hasChanged)) this.place();
  }

  private covers(claim: Claim, id: number): boolean {
    if (id >= this.draws.length) this.drawForAll();
    return this.draws[id] < claim.end && this.draws[id] >= claim.start;
  }

  private idsIn(claim: Claim): number[] {
    this.followLevers();
    const { agents } = this.roster;
    for (; claim.searched < agents.length; claim.searched++) {
      if (this.covers(claim, claim.searched)) claim.ids.push(claim.searched);
    }
    claim.ids = claim.ids.filter((id) => agents[id] !== undefined);
    return claim.ids;
  }

  private drawForAll(): void {
    const { roster, draws } = this;
    const key = roster.traitKey(this.claims[0].name);
    while (draws.length < roster.agents.length) draws.push(roster.random(key, draws.length).uniform());
  }

  /**
   * The stretches lie as far apart as they can, the first at 0 and the last at 1, so that a change in one share moves
   * another's members only for want of room.
   */
  private place(): void {
    const shares = this.current();
    let [end, unplaced] = [0, sum(shares)];
    for (const [index, share] of shares.entries()) {
      const home = index > 0 && index === shares.length - 1 ? 1 : index / shares.length;
      const start = Math.max(end, Math.min(home, 1 - unplaced));
      end = start + share;
      unplaced -= share;
      Object.assign(this.claims[index], { placed: share, start, end, ids: [], searched: 0 });
    }
  }

  /** Checked when they are used, since one intervention may lower one lever and raise another. */
  private current(): number[] {
    const shares = this.claims.map(({ share }) => {
      const value = share();
      if (value >= 0 && value <= 1) return value;
      throw new InputError(`A collective's share must be from 0 to 1, but is ${value}. For one in twenty, write 0.05.`);
    });
    if (sum(shares) <= 1 + ROUNDING) return shares;
    const each = this.claims.map(({ name }, index) => `${name} has ${shares[index]}`).join(', ');
    throw new InputError(
      `The collectives' shares of the ${this.roster.name} sum to more than 1: ${each}. Nobody belongs to two, so lower them.`,
    );
  }
}
