import type { Population } from '../../kernel/agents/population.ts';
import { InputError } from '../../kernel/errors.ts';
import { sum } from '../../math/vectors.ts';

/** Shares such as 0.1, 0.2 and 0.7 may sum to a little over 1. */
const ROUNDING = 1e-9;

/**
 * Divides a population among collectives. Each agent has one uniform draw for life, and each collective a stretch of
 * the unit interval that only widens as its share grows, so a larger share contains every smaller one.
 */
export class Shares<Agent extends object> {
  /** In order of name, so that the order of declaration does not matter. */
  private readonly claims: { name: string; share: () => number }[] = [];

  constructor(private readonly population: Population<Agent>) {}

  /** Returns a test of whether an agent now belongs. */
  add(name: string, share: () => number): (agent: Agent) => boolean {
    const claim = { name, share };
    const { claims, population } = this;
    claims.push(claim);
    claims.sort((a, b) => (a.name < b.name ? -1 : 1));
    this.current();
    return (agent) => {
      const draw = population.randomFor(agent, claims[0].name).uniform();
      return claims[stretchAt(draw, this.current())] === claim;
    };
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
      `The collectives' shares of the ${this.population.name} sum to more than 1: ${each}. Nobody belongs to two, so lower them.`,
    );
  }
}

/**
 * Whose stretch holds `draw`, or -1. The stretches lie as far apart as they can, the first at 0 and the last at 1, so
 * that a change in one share moves another's members only for want of room.
 */
function stretchAt(draw: number, shares: readonly number[]): number {
  let [end, unplaced] = [0, sum(shares)];
  for (const [index, share] of shares.entries()) {
    const home = index > 0 && index === shares.length - 1 ? 1 : index / shares.length;
    const start = Math.max(end, Math.min(home, 1 - unplaced));
    end = start + share;
    unplaced -= share;
    if (draw >= start && draw < end) return index;
  }
  return -1;
}
