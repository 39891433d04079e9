interface Progress {
  readonly tick: number;
  readonly reactions: number;
  readonly agents: number;
  /** Defined during setup. */
  readonly held: unknown;
}

/** A loop that adds agents must not raise its own allowance for ever. */
const MOST_NEWCOMERS_COUNTED = 20_000;

/**
 * Detects zero-delay loops. It has two limits, which grow with the number of agents so that a busy instant passes: one
 * on events that take no time, and one on the reactions that they cause, since a loop through a broadcast has few
 * events.
 */
export class LoopGuard {
  private lastTick = -Infinity;
  private immediates = 0;
  private reactionsBefore = 0;
  private agentsBefore: number | undefined;

  constructor(private readonly progress: Progress) {}

  /** Counts an event that is due now, or within a tick. */
  noteImmediate(where = 'in a row'): void {
    const { tick, reactions, held } = this.progress;
    if (tick - this.lastTick > 1) {
      this.immediates = 0;
      this.reactionsBefore = reactions;
      this.agentsBefore = undefined;
    }
    if (!held) this.agentsBefore ??= this.progress.agents;
    const agents = Math.min(this.progress.agents, (this.agentsBefore ?? Infinity) + MOST_NEWCOMERS_COUNTED);
    this.lastTick = tick;
    const tooManyEvents = ++this.immediates > 1_000_000 + 20 * agents;
    if (tooManyEvents || reactions - this.reactionsBefore > 20_000_000 + 200 * agents) {
      throw new Error(
        `Time is stuck in a zero-delay loop: ${this.immediates} events ${where} took no time. ` +
          'Give one step of the loop a positive delay.',
      );
    }
  }
}
