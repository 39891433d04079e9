import { copy } from '../kernel/copy.ts';
import type { Engine } from '../kernel/engine.ts';
import { toTicks } from '../kernel/time.ts';
import type { Learning } from './learner.ts';
import type { Model } from './model.ts';

/** Holds samples back from a learner for a fixed time, with the models under which they arose. */
export class LateLabels<Sample> {
  private readonly waiting: { due: number; sample: Sample; model: Model }[] = [];
  private readonly ticks: number;

  constructor(
    private readonly engine: Engine,
    delay: number,
  ) {
    this.ticks = toTicks(delay, "A platform's `labelDelay`");
  }

  add(sample: Sample, model: Model): void {
    this.waiting.push({ due: this.engine.tick + this.ticks, sample: copy(sample), model });
  }

  /** Learners act only as a round ends, so that is soon enough. */
  deliverTo(learning: Learning<Sample>): void {
    const firstEarly = this.waiting.findIndex(({ due }) => due > this.engine.tick);
    const due = this.waiting.splice(0, firstEarly < 0 ? this.waiting.length : firstEarly);
    for (const { sample, model } of due) learning.observe(sample, model);
  }
}
