import { type Errors, type Task, upTo, weightOf } from './builders.ts';

interface Trap {
  /** The probabilities of the hard examples. The rest goes to one easy example, which every model gets right. */
  weights: number[];
  /** The flawed models that builders have in stock, favourite first. */
  stock: Errors[];
}

/** Tasks made to defeat a design, for an allowed error of at most a third. */
const TRAPS = {
  /** Every model errs on the rare example 0 and on one common one, which is what workers mostly find. */
  stall(allowed: number): Trap {
    const count = Math.ceil(2 / allowed);
    const rare = 1 / count ** 2;
    return {
      weights: [rare, ...upTo(count).map(() => (1 - rare) / count)],
      stock: upTo(count).map((common) => [0, 1 + common]),
    };
  },

  /** The first model's errors dilute the pool, so the second can err more elsewhere. The third repeats part of that. */
  sharp(allowed: number): Trap {
    const shared = (6 * allowed ** 2) / (1 + 2 * allowed);
    return { weights: [allowed, shared, 2 * allowed - shared], stock: [[0], [1, 2], [1]] };
  },

  /** One error for all models, one for each group of three, and one for each place in a group. */
  layers: (allowed: number): Trap => ({
    weights: [allowed ** 3, ...Array(3).fill(allowed ** 2 - allowed ** 3), ...Array(3).fill(allowed - allowed ** 2)],
    stock: upTo(9).map((model) => [0, 1 + Math.floor(model / 3), 4 + (model % 3)]),
  }),

  /** One common error, among many very rare ones that distract workers who count every error alike. */
  decoys: (allowed: number): Trap => ({
    weights: [0.9 * allowed, ...Array(2 * 99).fill(allowed / 10_000)],
    stock: [...[1, 100].map((first) => [0, ...upTo(99).map((decoy) => first + decoy)]), [0]],
  }),
};

/** They hand in the first flawed model whose error on the pool is at most `bar`, and a perfect one only if they must. */
export function worstCaseBuilders(trap: keyof typeof TRAPS, allowed: number, bar: number): Task {
  const { weights, stock } = TRAPS[trap](allowed);
  const easy = weights.reduce((rest, weight) => rest - weight, 1);
  return {
    weights: [...weights, Math.max(0, easy)],
    build: (pool) => stock.find((errors) => weightOf(errors, pool) <= bar) ?? [],
  };
}
