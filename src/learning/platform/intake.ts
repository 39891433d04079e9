import { noop } from 'rxjs';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { Backlog } from '../../kernel/streams/backlog.ts';
import { type Cause, ListCause, narrowed, type Stamp } from '../../kernel/streams/causes.ts';
import { Senders } from '../../kernel/streams/senders.ts';
import { toTicks } from '../../kernel/time.ts';
import type { Learning } from '../learner.ts';
import { type Hook, Interception } from './interception.ts';

interface Source<M> {
  readonly platform: string;
  /** The traced channel that models are deployed on. */
  readonly channel: object;
  readonly start: M;
  readonly labelDelay: number;
  /** Throws for a sample with a missing number. */
  readonly check: ((sample: unknown) => void) | undefined;
}

/** A sample's way from a platform's data channel to its learner: past hooks and watchers, and perhaps late. */
export class Intake<Sample, M> {
  learning: Learning<Sample, M> | undefined = undefined;
  /** How many samples have got through so far, after any warm-up. */
  samples = 0;
  warmUpSamples = 0;
  readonly senders: Senders;
  /** Notes that the running code has read the deployed model. */
  noteReading: () => void = noop;

  /** What a sample answers if it cannot be traced to a deployment. */
  private deployed: M;
  /** Samples that answer a deployment with an earlier stamp are kept from the learner. */
  private oldestHeeded = 0;
  private readonly interception: Interception<Sample, M>;
  private readonly watchers: ((sample: Sample) => void)[] = [];
  private readonly lateLabels: LateLabels<Sample, M> | undefined;
  /** The latest sample's cause, which a whole crowd shares, and the deployment in it. Null if it differs by sample. */
  private cause: Cause | undefined | null = undefined;
  private stamp: Stamp | undefined = undefined;
  private isWarmingUp = false;
  /** False while every sample can go straight to the learner. */
  private hasDetours: boolean;

  constructor(
    private readonly engine: Engine,
    private readonly source: Source<M>,
  ) {
    this.senders = new Senders(engine, (roster, id) => !this.interception.exempts(roster, id));
    this.interception = new Interception(engine, source.platform);
    this.lateLabels = source.labelDelay === 0 ? undefined : new LateLabels(engine, source.labelDelay);
    this.hasDetours = this.lateLabels !== undefined;
    this.deployed = source.start;
  }

  receive(sample: Sample): void {
    const { current } = this.engine.causes;
    if (current !== this.cause) this.trace(current, sample);
    const model = this.stamp === undefined ? this.deployed : (this.stamp.event as M);
    if (this.hasDetours) {
      this.takeDetours(sample, model);
      return;
    }
    this.source.check?.(sample);
    this.samples++;
    this.learning?.observe(sample, model);
  }

  deploy(model: M): void {
    this.deployed = model;
    this.noteReading = this.engine.causes.reader(this.source.channel, model);
  }

  /** The learner is to get no sample that answers a model deployed before now, however late it comes. */
  dropOutstanding(): void {
    this.oldestHeeded = this.engine.causes.stamps;
    this.lateLabels?.clear();
    this.hasDetours = true;
  }

  intercept(hook: Hook<Sample, M>, isScreen: boolean, name?: string): void {
    this.interception.add(hook, isScreen, name);
    this.hasDetours = this.senders.isNeeded = true;
  }

  watch(watcher: (sample: Sample) => void): void {
    this.watchers.push(watcher);
    this.hasDetours = true;
  }

  /** Until `endWarmUp`, samples reach `learning` at once, unwatched and uncounted. */
  beginWarmUp(learning: Learning<Sample, M>): void {
    this.learning = learning;
    this.isWarmingUp = this.hasDetours = true;
  }

  endWarmUp(): void {
    this.isWarmingUp = false;
  }

  deliverLateLabels(): void {
    this.lateLabels?.deliverTo(this.learning);
  }

  /** An agent who reacts to a list answers all of it, even if its sample happens to equal an item. */
  private trace(cause: Cause | undefined, sample: Sample): void {
    this.cause = cause instanceof ListCause ? null : cause;
    this.stamp = (this.engine.activity.roster ? cause : narrowed(cause, sample))?.get(this.source.channel);
  }

  private takeDetours(sent: Sample, model: M): void {
    const isOutdated = this.stamp !== undefined && this.stamp.order < this.oldestHeeded;
    let sample = sent;
    if (this.senders.isNeeded) {
      const passed = this.interception.apply(sent, model, this.senders.current);
      if (passed === null) return;
      sample = passed;
    }
    this.source.check?.(sample);
    const { learning, lateLabels, watchers } = this;
    if (this.isWarmingUp) {
      this.warmUpSamples++;
      learning?.observe(sample, model);
      return;
    }
    this.samples++;
    for (let index = 0; index < watchers.length; index++) watchers[index](sample);
    if (learning === undefined || isOutdated) return;
    if (lateLabels === undefined) learning.observe(sample, model);
    else lateLabels.add(sample, model);
  }
}

/** Holds samples back from a learner for a fixed time, with the models under which they arose. */
class LateLabels<Sample, M> {
  private readonly waiting = new Backlog<{ due: number; sample: Sample; model: M }>();
  private readonly ticks: number;

  constructor(
    private readonly engine: Engine,
    delay: number,
  ) {
    this.ticks = toTicks(delay, "A platform's `labelDelay`");
  }

  add(sample: Sample, model: M): void {
    this.waiting.push({ due: this.engine.tick + this.ticks, sample: copy(sample), model });
  }

  clear(): void {
    this.waiting.keepLast(0);
  }

  /** Learners act only as a round ends, so that is soon enough. Labels that fall due with no learner are lost. */
  deliverTo(learning: Learning<Sample, M> | undefined): void {
    const { waiting, engine } = this;
    for (let first = waiting.at(0); first && first.due <= engine.tick; first = waiting.at(0)) {
      waiting.shift();
      learning?.observe(first.sample, first.model);
    }
  }
}
