import { clamp, dot, type Fit, type Loss, logitShares, type Model, mean, zeros } from 'performative';

export const STATES = [0, 1, 2, 3];
/** The chance that a trip goes on after a step. */
export const DISCOUNT = 0.9;
export const [LEFT, RIGHT] = [0, 1];
const MOVES = [LEFT, RIGHT];

/** One step of a trip, as a vehicle logs it. */
export interface Step {
  state: number;
  move: number;
  /** The chance of going right, under the policy that the vehicle followed. */
  right: number;
  reward: number;
  next: number;
}

export const chanceOf = (move: number, right: number) => (move === RIGHT ? right : 1 - right);

export const neighbour = (state: number, move: number) => STATES[state + (move === RIGHT ? 1 : -1)] ?? state;

const entropy = (right: number) =>
  right > 0 && right < 1 ? -right * Math.log(right) - (1 - right) * Math.log(1 - right) : 0;

/** The roads as the logs describe them: the mean reward of each move, and where it led. */
class Roads {
  private readonly logs = STATES.map(() =>
    MOVES.map(() => ({ count: 0, reward: 0, right: 0, next: zeros(STATES.length) })),
  );

  add({ state, move, right, reward, next }: Step): void {
    const log = this.logs[state][move];
    log.count++;
    log.reward += reward;
    log.right += right;
    log.next[next]++;
  }

  /** The policy that was followed. */
  followed(): Model {
    return this.logs.map(([left, right]) => (left.right + right.right) / Math.max(1, left.count + right.count));
  }

  /** What each move is worth, if states have these values. One that nobody tried earns 0, and goes where the map says. */
  worth(state: number, values: number[]): number[] {
    return this.logs[state].map(({ count, reward, next }, move) =>
      count > 0 ? (reward + DISCOUNT * dot(next, values)) / count : DISCOUNT * values[neighbour(state, move)],
    );
  }

  /** Value iteration, in which each state goes right with the chance that `choose` gives, and gains its entropy. */
  values(choose: (worth: number[], state: number) => number, temperature: number): number[] {
    const values = zeros(STATES.length);
    for (let change = Infinity; change > 1e-11; ) {
      change = 0;
      for (const state of STATES) {
        const worth = this.worth(state, values);
        const right = choose(worth, state);
        const value = worth[LEFT] + right * (worth[RIGHT] - worth[LEFT]) + temperature * entropy(right);
        change = Math.max(change, Math.abs(value - values[state]));
        values[state] = value;
      }
    }
    return values;
  }

  /** The mean return of a trip under `policy`, plus `temperature` times the entropy of its choices. */
  softReturn(policy: Model, temperature: number): number {
    return mean(this.values((_worth, state) => policy[state], temperature));
  }
}

function softOptimum(temperature: number): Fit<Step> {
  const roads = new Roads();
  const soften = (worth: number[]) => logitShares(worth, temperature)[RIGHT];
  return {
    add: (step) => roads.add(step),
    solve() {
      const values = roads.values(soften, temperature);
      return STATES.map((state) => soften(roads.worth(state, values)));
    },
  };
}

/**
 * Minus the return of a trip, less `temperature` times the entropy that a policy gains over the one that was followed.
 * So the best fit is the soft-optimal policy, and the risk of the deployed policy is minus its plain return.
 */
export function planningLoss(temperature: number): Loss<Step> {
  // One step can only be weighted by importance. Where a policy would take the vehicle next needs all the logs: `risk`.
  function ofStep(policy: Model, { state, move, right, reward }: Step): number {
    const weight = chanceOf(move, policy[state]) / chanceOf(move, right);
    return -(weight * reward + temperature * (entropy(policy[state]) - entropy(right))) / (1 - DISCOUNT);
  }
  function gradient(policy: Model, { state, move, right, reward }: Step): Model {
    // The slope of the entropy is infinite at 0 and 1.
    const chance = clamp(policy[state], 1e-9, 1 - 1e-9);
    const slope = (move === RIGHT ? reward : -reward) / chanceOf(move, right) + temperature * Math.log(1 / chance - 1);
    return STATES.map((other) => (other === state ? -slope / (1 - DISCOUNT) : 0));
  }
  function risk(steps: readonly Step[]) {
    const roads = new Roads();
    for (const step of steps) roads.add(step);
    const followed = roads.followed();
    const bonus = roads.softReturn(followed, temperature) - roads.softReturn(followed, 0);
    return { value: (policy: Model) => bonus - roads.softReturn(policy, temperature) };
  }
  return Object.assign(ofStep, { gradient, risk, fit: () => softOptimum(temperature) });
}
