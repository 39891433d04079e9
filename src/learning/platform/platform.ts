import { Observable } from 'rxjs';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous } from '../../kernel/errors.ts';
import { Channel, listenTo } from '../../kernel/streams/channel.ts';
import { World } from '../../kernel/world.ts';
import { isDiverged } from '../../math/bounds.ts';
import { nearestAllowed } from '../../math/constraints.ts';
import { isSameVector } from '../../math/vectors.ts';
import type { Learner } from '../learner.ts';
import { retraining } from '../learners/retraining/retrain.ts';
import type { Model } from '../model.ts';
import type { Coding, Problem, ResponseModel } from '../problem.ts';
import { checkLearner, checkModel, checkProblem } from './checks.ts';
import { Findings } from './findings.ts';
import { Intake } from './intake.ts';
import type { Hook } from './interception.ts';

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
  /** How many models have been deployed so far, counting only those that differed from the one before. */
  deployments = 0;

  private readonly engine: Engine;
  private readonly intake: Intake<Sample>;
  private readonly findings: Findings;
  private model: Model;
  private held: Model | undefined;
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
    this.engine = World.contentsOf(world).engine;
    this.intake = new Intake(this.engine, {
      platform: this.name,
      channel: models.name,
      start: this.deployed,
      labelDelay,
    });
    this.learnt = new Channel(this.engine, series);
    this.roundEnds = new Channel(this.engine, `${this.name} rounds`);
    this.findings = new Findings(world, name);

    if (recordModel) world.record(series, this.learnt);
    listenTo(data, "A platform's data", this.intake.receive);
    if (warmUp) this.onAlarm(world.at(0), () => this.beginWarmUp());
    this.onAlarm(world.at(0), () => this.begin());
    this.onAlarm(world.every(every), () => this.endRound());
  }

  /** How many samples have got through so far, after any warm-up. */
  get samples(): number {
    return this.intake.samples;
  }

  /** Changes or withholds samples on their way in. `name` keys the hook's random draws. */
  intercept(hook: Hook<Sample>, name?: string): void {
    this.intake.intercept(hook, false, name);
  }

  /** Like `intercept`, for the platform's own checks: they see what is left after every other hook. */
  screen(hook: Hook<Sample>, name?: string): void {
    this.intake.intercept(hook, true, name);
  }

  /** Shows `watcher` every sample that gets through, once any warm-up is over. It must not keep the sample itself. */
  watch(watcher: (sample: Sample) => void): void {
    this.intake.watch(watcher);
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
    const best = this.intake.learning?.best?.();
    return best ? this.release(this.allowed(best)) : this.deployed;
  }

  /** Stops learning for good, and deploys `model` as it is from the next deployment on. */
  hold(model: Model = this.deployed): void {
    this.held = [...checkModel(model, this.problem.start.length, 'The model to hold')];
    this.intake.learning = undefined;
  }

  /** What would be deployed if `model` were learnt. */
  release(model: Model): Model {
    return checkModel(this.options.release?.(model) ?? model, model.length, 'The released model');
  }

  private beginWarmUp(): void {
    if (this.held) return;
    this.intake.beginWarmUp(retraining(this.problem));
    this.announce();
  }

  private begin(): void {
    const { intake } = this;
    intake.endWarmUp();
    if (!this.held) {
      const start = intake.learning?.update() ?? this.model;
      const learner = this.options.learner ?? ((problem: Problem<Sample>) => retraining(problem));
      intake.learning = learner({ ...this.problem, start }, this.world.random(this.name));
      assertSynchronous(intake.learning);
      this.model = this.allowed(intake.learning.first ?? start);
    }
    this.deploy();
  }

  private endRound(): void {
    if (this.hasDiverged) return;
    this.roundEnds.next();
    this.intake.deliverLateLabels();
    const next = this.intake.learning?.update();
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
      this.intake.learning = undefined;
      return;
    }
    if (this.intake.learning) this.findings.record(this.intake.learning);
    const next = held ?? this.release(model);
    if (this.deployments === 0 || !isSameVector(next, this.deployed)) this.deployments++;
    this.deployed = next;
    this.announce();
  }

  private announce(): void {
    const event = [...this.deployed];
    this.intake.expectRepliesTo(event, this.deployed);
    this.options.models.next(event);
  }

  private onAlarm(alarm: Observable<number>, work: () => void): void {
    alarm.subscribe(() => this.engine.actAs({ label: this.name }, 0, work));
  }
}
