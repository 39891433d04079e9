import { Observable } from 'rxjs';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { streamName } from '../../kernel/streams/names.ts';
import { toTicks } from '../../kernel/time.ts';
import type { Learning } from '../learner.ts';
import type { Model } from '../model.ts';
import { isModel } from './checks.ts';
import { type Hook, Interception } from './interception.ts';

interface Source {
  readonly platform: string;
  /** The name of the channel that models are deployed on. */
  readonly channel: string;
  readonly start: Model;
  readonly labelDelay: number;
}

/** A sample's way from a platform's data channel to its learner: past hooks and watchers, and perhaps late. */
export class Intake<Sample> {
  learning: Learning<Sample> | undefined = undefined;
  /** How many samples have got through so far, after any warm-up. */
  samples = 0;

  private readonly interception: Interception<Sample>;
  private readonly watchers: ((sample: Sample) => void)[] = [];
  private readonly lateLabels: LateLabels<Sample> | undefined;
  private isWarmingUp = false;
  /** False while every sample can go straight to the learner. */
  private hasDetours: boolean;
  private deployed: Model;
  /** The last event that a sender reacted to, and the model that it stands for. A crowd shares one. */
  private cause: { event: unknown; model: Model };

  constructor(
    private readonly engine: Engine,
    private readonly source: Source,
  ) {
    this.interception = new Interception(engine, source.platform);
    this.lateLabels = source.labelDelay === 0 ? undefined : new LateLabels(engine, source.labelDelay);
    this.hasDetours = this.lateLabels !== undefined;
    this.deployed = source.start;
    this.cause = { event: undefined, model: source.start };
  }

  readonly receive = (sample: Sample): void => {
    const { cause } = this;
    const model = cause.event === this.engine.activity.event ? cause.model : this.modelReactedTo();
    if (this.hasDetours === true) {
      this.takeDetours(sample, model);
      return;
    }
    this.samples++;
    this.learning?.observe(sample, model);
  };

  intercept(hook: Hook<Sample>, isScreen: boolean, name?: string): void {
    this.interception.add(hook, isScreen, name);
    this.hasDetours = true;
  }

  watch(watcher: (sample: Sample) => void): void {
    this.watchers.push(watcher);
    this.hasDetours = true;
  }

  /** Until `endWarmUp`, samples reach `learning` at once, unwatched and uncounted. */
  beginWarmUp(learning: Learning<Sample>): void {
    this.learning = learning;
    this.isWarmingUp = this.hasDetours = true;
  }

  endWarmUp(): void {
    this.isWarmingUp = false;
  }

  /** Called just before `event` announces that `model` is deployed. */
  expectRepliesTo(event: Model, model: Model): void {
    this.deployed = model;
    this.cause = { event, model: [...model] };
  }

  deliverLateLabels(): void {
    if (this.learning) this.lateLabels?.deliverTo(this.learning);
  }

  private takeDetours(sent: Sample, model: Model): void {
    let sample = sent;
    if (!this.interception.isEmpty) {
      const passed = this.interception.apply(sent, model);
      if (passed === null) return;
      sample = passed;
    }
    const { learning, lateLabels, watchers } = this;
    if (this.isWarmingUp === true) {
      learning?.observe(sample, model);
      return;
    }
    this.samples++;
    for (let index = 0; index < watchers.length; index++) watchers[index](sample);
    if (learning === undefined) return;
    if (lateLabels === undefined) learning.observe(sample, model);
    else lateLabels.add(sample, model);
  }

  /** The event being reacted to, if it is a model from this platform, whether directly or through a pipe. */
  private modelReactedTo(): Model {
    const { stream, event } = this.engine.activity;
    const isFromHere = stream instanceof Observable && streamName(stream) === this.source.channel;
    const model = isFromHere && isModel(event, this.deployed.length) ? [...event] : this.deployed;
    this.cause = { event, model };
    return model;
  }
}

/** Holds samples back from a learner for a fixed time, with the models under which they arose. */
class LateLabels<Sample> {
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
