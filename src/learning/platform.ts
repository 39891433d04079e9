import { Observable } from 'rxjs';
import { Channel, listenTo } from '../kernel/channel.ts';
import { copy } from '../kernel/copy.ts';
import type { Engine } from '../kernel/engine.ts';
import { streamName } from '../kernel/streams.ts';
import { assertSynchronous } from '../kernel/synchronous.ts';
import { World } from '../kernel/world.ts';
import { nearestAllowed } from './allowed.ts';
import type { Coding } from './coding.ts';
import { Findings } from './findings.ts';
import { type Hook, Interception } from './interception.ts';
import { LateLabels } from './late-labels.ts';
import type { Learner, Learning, Problem } from './learner.ts';
import { retraining } from './learners/retrain.ts';
import { isDiverged, type Model } from './model.ts';
import { checkLearner, checkModel, checkProblem, isModel } from './problem-checks.ts';
import type { ResponseModel } from './response.ts';
import { asFractions, isSameVector } from './vectors.ts';

export interface PlatformOptions<Sample> extends Problem<NoInfer<Sample>> {
  /** Where models are deployed: at time 0 and after every round, changed or not. */
  models: Channel<Model>;
  /** Where samples come back. */
  data: Observable<Sample>;
  coding?: Coding<NoInfer<Sample>>;
  baseline?: readonly NoInfer<Sample>[];
  response?: ResponseModel<NoInfer<Sample>>;
  /** Default: retraining. */
  learner?: Learner<NoInfer<Sample>>;
  /** The length of a round. Default 1. */
  every?: number;
  /** How long a sample takes to reach the learner. Watchers see it at once. Default 0. */
  labelDelay?: number;
  /** Begin from the best fit to the samples that `start` brings back at once, rather than from `start` itself. */
  warmUp?: boolean;
  /** False leaves out the series `model`, for a model with too many parameters to read. Default true. */
  recordModel?: boolean;
  /** Tells several platforms apart. This one's series is then `NAME.model`. */
  name?: string;
}

/** An institution that deploys models, and learns from the samples that come back. */
export class Platform<Sample> {
  readonly name: string;
  readonly problem: Problem<Sample>;
  /** What has been learnt: the first model at time 0, then one a round, each just before it is deployed. */
  readonly learnt: Channel<Model>;
  /** Fires at the end of each round, just before the learner updates. */
  readonly roundEnds: Channel<void>;
  /** The length of a round. */
  readonly every: number;
  /** The model that people now face. */
  deployed: Model;
  /** How many samples have got through so far, after any warm-up. */
  samples = 0;
  /** How many models have been deployed so far, counting only those that differed from the one before. */
  deployments = 0;

  private readonly engine: Engine;
  private readonly interception: Interception<Sample>;
  private readonly watchers: ((sample: Sample) => void)[] = [];
  private readonly findings: Findings;
  private readonly lateLabels: LateLabels<Sample> | undefined;
  /** The last event that a sender reacted to, and the model that it stands for. A crowd shares one. */
  private cause: { event: unknown; model: Model };
  private learning: Learning<Sample> | undefined = undefined;
  private model: Model;
  private held: Model | undefined;
  private isWarmingUp = false;
  private hasDiverged = false;

  constructor(
    private readonly world: World,
    private readonly options: PlatformOptions<Sample>,
  ) {
    const { models, data, learner, every = 1, labelDelay = 0, warmUp, recordModel = true, name, ...problem } = options;
    checkProblem(problem, models, learner);
    checkLearner(learner, problem);
    const series = name === undefined ? 'model' : `${name}.model`;
    this.name = name ?? 'platform';
    this.problem = problem;
    this.every = every;
    this.model = this.deployed = [...problem.start];
    this.cause = { event: undefined, model: this.deployed };
    this.engine = World.contentsOf(world).engine;
    this.interception = new Interception(this.engine, this.name);
    this.learnt = new Channel(this.engine, series);
    this.roundEnds = new Channel(this.engine, `${this.name} rounds`);
    this.findings = new Findings(world, name);
    this.lateLabels = labelDelay === 0 ? undefined : new LateLabels(this.engine, labelDelay);

    if (recordModel) world.record(series, this.learnt);
    listenTo(data, "A platform's data", this.receive);
    if (warmUp) this.onAlarm(world.at(0), () => this.beginWarmUp());
    this.onAlarm(world.at(0), () => this.begin());
    this.onAlarm(world.every(every), () => this.endRound());
  }

  /** Changes or withholds samples on their way in. `name` keys the hook's random draws. */
  intercept(hook: Hook<Sample>, name?: string): void {
    this.interception.add(hook, name);
  }

  /** Like `intercept`, for the platform's own checks: they see what is left after every other hook. */
  screen(hook: Hook<Sample>, name?: string): void {
    this.interception.add(hook, name, true);
  }

  /** Shows `watcher` every sample that gets through, once any warm-up is over. It must not keep the sample itself. */
  watch(watcher: (sample: Sample) => void): void {
    this.watchers.push(watcher);
  }

  /** At the end of each round that had samples, their mean `measure` under the deployed model. */
  average(measure: (model: Model, sample: Sample) => number): Observable<number> {
    return new Observable((subscriber) => {
      const round = { total: 0, count: 0 };
      this.watch((sample) => {
        round.total += measure(this.deployed, sample);
        round.count++;
      });
      return this.roundEnds.listen(() => {
        if (round.count > 0) subscriber.next(round.total / round.count);
        round.total = round.count = 0;
      });
    });
  }

  /** Like `average`, for a figure that needs all of a round's samples at once. It keeps copies of them. */
  summarize(figure: (model: Model, samples: readonly Sample[]) => number): Observable<number> {
    return new Observable((subscriber) => {
      let samples: Sample[] = [];
      this.watch((sample) => samples.push(copy(sample)));
      return this.roundEnds.listen(() => {
        if (samples.length > 0) subscriber.next(figure(this.deployed, samples));
        samples = [];
      });
    });
  }

  /** What the learner would deploy if it had to stop now: for one that does not explore, the deployed model. */
  get best(): Model {
    const best = this.learning?.best?.();
    return best ? this.release(this.allowed(best)) : this.deployed;
  }

  /** Stops learning for good, and deploys `model` as it is from the next deployment on. */
  hold(model: Model = this.deployed): void {
    this.held = [...checkModel(model, this.problem.start.length, 'The model to hold')];
    this.learning = undefined;
  }

  /** What would be deployed if `model` were learnt. */
  release(model: Model): Model {
    return checkModel(this.options.release?.(model) ?? model, model.length, 'The released model');
  }

  private readonly receive = (sent: Sample): void => {
    const model = this.modelReactedTo();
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
  };

  /** The event being reacted to, if it is a model from this platform, whether directly or through a pipe. */
  private modelReactedTo(): Model {
    const { activity } = this.engine;
    if (this.cause.event === activity.event) return this.cause.model;
    const { stream, event } = activity;
    const isFromHere = stream instanceof Observable && streamName(stream) === this.options.models.name;
    const model = isFromHere && isModel(event, this.deployed.length) ? asFractions(event) : this.deployed;
    this.cause = { event, model };
    return model;
  }

  private beginWarmUp(): void {
    if (this.held) return;
    this.isWarmingUp = true;
    this.learning = retraining(this.problem);
    this.announce();
  }

  private begin(): void {
    this.isWarmingUp = false;
    if (!this.held) {
      const start = this.learning?.update() ?? this.model;
      const learner = this.options.learner ?? ((problem: Problem<Sample>) => retraining(problem));
      this.learning = learner({ ...this.problem, start }, this.world.random(this.name));
      assertSynchronous(this.learning);
      this.model = this.allowed(this.learning.first ?? start);
    }
    this.deploy();
  }

  private endRound(): void {
    if (this.hasDiverged) return;
    this.roundEnds.next();
    if (this.learning) this.lateLabels?.deliverTo(this.learning);
    const next = this.learning?.update();
    assertSynchronous(next);
    if (next !== undefined) this.model = this.allowed(next);
    this.deploy();
  }

  private allowed(model: Model): Model {
    return nearestAllowed([...checkModel(model, this.problem.start.length, "The learner's model")], this.problem);
  }

  private deploy(): void {
    const { held, model } = this;
    this.learnt.next([...(held ?? model)]);
    this.hasDiverged = !held && isDiverged(model);
    if (this.hasDiverged) {
      this.learning = undefined;
      return;
    }
    if (this.learning) this.findings.record(this.learning);
    const next = held ?? this.release(model);
    if (this.deployments === 0 || !isSameVector(next, this.deployed)) this.deployments++;
    this.deployed = next;
    this.announce();
  }

  private announce(): void {
    const event = asFractions(this.deployed);
    this.cause = { event, model: asFractions(this.deployed) };
    this.options.models.next(event);
  }

  private onAlarm(alarm: Observable<number>, work: () => void): void {
    alarm.subscribe(() => this.engine.actAs({ label: this.name }, 0, work));
  }
}
