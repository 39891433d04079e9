// The platform closes the loop: it deploys a model on a channel, takes in the samples that come back, and at the end of
// each round deploys what its learner makes of them. This file is that cycle, and `options.ts` its declaration.
// A model's way out is in `deployed-model.ts`, and a sample's way in, past hooks and delays, in `intake.ts`.
// Collectives are hooks (`interception.ts`). `platforms.ts` declares and finds the platforms of a world.

import type { Observable } from 'rxjs';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous } from '../../kernel/errors.ts';
import type { Recordable } from '../../kernel/recording/series.ts';
import { actingAs } from '../../kernel/recording/wiring.ts';
import { Channel, listenAs } from '../../kernel/streams/channel.ts';
import { toTicks } from '../../kernel/time.ts';
import { type Deployer, World } from '../../kernel/world.ts';
import { mean } from '../../math/vectors.ts';
import type { Learning } from '../learner.ts';
import { retraining } from '../learners/retraining/retrain.ts';
import type { Loss } from '../losses/loss.ts';
import { isVector, type Model } from '../model.ts';
import { type ModelSpace, modelSpaceOf } from '../model-space.ts';
import type { Problem } from '../problem.ts';
import { DeployedModel } from './deployed-model.ts';
import { Findings } from './findings.ts';
import { Intake } from './intake.ts';
import type { Hook } from './interception.ts';
import { type PlatformOptions, problemOf } from './options.ts';
import { asJson, assertDeployable, modelFromOutside } from './outside-models.ts';
import { figureOfRound, meanOfRound } from './round-figures.ts';
import { sampleCheck } from './sample-check.ts';
import { wiredHook, wirePlatform } from './wiring.ts';

interface Imposed<M> {
  model: M;
  hold: boolean;
}

/** For the fault `frozen`. It takes nothing in, but still reports, so that its series exist. */
const withoutLearning = <Sample, M>(learning: Learning<Sample, M>): Learning<Sample, M> => ({
  observe() {},
  update: () => undefined,
  best: learning.best?.bind(learning),
  findings: learning.findings?.bind(learning),
});

/** An institution that deploys models, and learns from the samples that come back. */
export class Platform<Sample, M = Model> implements Deployer {
  readonly name: string;
  readonly problem: Problem<Sample, M>;
  /** Each deployment. */
  readonly models: Observable<M>;
  /** What has been learnt: the first model at time 0, then one a round, each just before it is deployed. */
  readonly learnt: Channel<M>;
  /** Fires at the end of each round, just before the learner updates. */
  readonly roundEnds: Channel<void>;
  /** The length of a round. */
  readonly every: number;
  /** How many models have been deployed so far, counting only those that differed from the one before. */
  deployments = 0;
  /** A model has grown beyond all use, and so nothing more is learnt or deployed. */
  hasDiverged = false;
  diverged: Deployer['diverged'] = undefined;

  private readonly engine: Engine;
  private readonly intake: Intake<Sample, M>;
  private readonly findings: Findings;
  private readonly space: ModelSpace<M>;
  private readonly deployment: DeployedModel<M>;
  private hasEndedRound = false;
  /** The latest that was learnt, before any `release`. */
  private model: M;
  private held: M | undefined;
  /** From an intervention at the end of a round, until that round's deployment. */
  private imposed: Imposed<M> | undefined;

  constructor(
    private readonly world: World,
    private readonly options: PlatformOptions<Sample, M>,
  ) {
    const problem = problemOf(options);
    const { models, data, every = 1, labelDelay = 0, warmUp, recordModel = true, name } = options;
    const series = name === undefined ? 'model' : `${name}.model`;
    this.name = name ?? 'platform';
    this.problem = problem;
    this.every = every;
    this.models = models;
    this.space = modelSpaceOf(problem);
    this.model = copy(problem.start);
    this.engine = World.contentsOf(world).engine;
    const makeDecoy = this.fault === 'unseen' ? () => this.release(copy(problem.start)) : undefined;
    this.deployment = new DeployedModel(models, this.model, makeDecoy);
    const check = sampleCheck(problem as Problem<unknown, unknown> as Problem);
    this.intake = new Intake(this.engine, {
      platform: this.name,
      channel: models,
      start: this.model,
      labelDelay,
      check,
    });
    this.learnt = new Channel(this.engine, series);
    this.roundEnds = new Channel(this.engine, `${this.name} rounds`);
    this.findings = new Findings(world, name);
    wirePlatform(this.engine, this);

    const isRecordable = isVector(problem.start) || typeof problem.start === 'number';
    if (recordModel && isRecordable) world.record(series, this.learnt as Observable<M & Recordable>);
    listenAs(this.engine, this, this.intake.senders)(data, "A platform's data", (sample) =>
      this.intake.receive(sample),
    );
    this.engine.openChecks.add(() => this.deployment.verify());
    if (warmUp) this.onAlarm(world.at(0), () => this.beginWarmUp());
    this.onAlarm(world.at(0), () => this.begin());
    this.onAlarm(world.every(every), () => this.endRound());
  }

  /** The model that people now face. A sample that follows from reading it answers it, however late. */
  get deployed(): M {
    // Any code in a run may pass the model on to agents. Analyses read it between steps, and get the true one.
    if (!this.engine.running) return this.deployment.current;
    this.intake.noteReading();
    const { shown } = this.deployment;
    this.engine.wiring?.noteReading(this, 'reads', shown);
    return shown;
  }

  /** How many samples have got through so far, after any warm-up. */
  get samples(): number {
    return this.intake.samples;
  }

  get isUnfed(): boolean {
    return this.hasEndedRound && this.intake.samples + this.intake.warmUpSamples === 0;
  }

  /** Changes or withholds samples on their way in. `name` keys the hook's random draws. */
  intercept(hook: Hook<Sample, M>, name?: string): void {
    this.intake.intercept(wiredHook(this.engine, this, hook, name), false, name);
  }

  /** Like `intercept`, for the platform's own checks: they see what is left after every other hook. */
  screen(hook: Hook<Sample, M>, name?: string): void {
    this.intake.intercept(wiredHook(this.engine, this, hook, name), true, name);
  }

  /** Shows `watcher` every sample that gets through, once any warm-up is over. It must not keep the sample itself. */
  watch(watcher: (sample: Sample) => void): void {
    this.intake.watch(watcher);
  }

  /** At the end of each round that had samples, their mean `measure` under the deployed model. */
  average(measure: Loss<Sample, M>): Observable<number> {
    const { batch } = measure;
    if (batch) return this.summarize((model, samples) => mean(batch(model, samples)));
    return meanOfRound<Sample>(this, (sample) => measure(this.deployment.current, sample));
  }

  /** Like `average`, for a figure that needs all of a round's samples at once. It keeps copies of them. */
  summarize(figure: (model: M, samples: readonly Sample[]) => number): Observable<number> {
    return figureOfRound<Sample>(this, (samples) => figure(this.deployment.current, samples));
  }

  /** What the learner would deploy if it had to stop now: for one that does not explore, the deployed model. */
  get best(): M {
    if (this.engine.running) this.engine.wiring?.noteReading(this);
    const best = this.intake.learning?.best?.();
    return best !== undefined ? this.release(this.allowed(best)) : this.deployment.current;
  }

  /** Stops learning, and deploys `model` as it is from the next deployment on. */
  hold(model: M = this.deployment.current): void {
    this.held = this.space.checked(model, 'The model to hold');
    this.intake.learning = undefined;
    // Only an analysis holds a model from outside a step.
    if (!this.engine.running) this.engine.mayStop = false;
  }

  /** What would be deployed if `model` were learnt. */
  release(model: M): M {
    const { release } = this.options;
    return release ? this.space.checked(release(model), 'The released model') : model;
  }

  /** A model from an intervention or an analysis, checked. */
  modelFrom(input: unknown): M {
    return modelFromOutside(input, this.problem.start, this.options.fromJson);
  }

  /** A model in the form in which it leaves a run, for another thread: as JSON, if `fromJson` can rebuild it. */
  exported(model: M): unknown {
    return this.options.fromJson ? asJson(model) : model;
  }

  parseModel(input: unknown): M {
    const model = this.modelFrom(input);
    assertDeployable(model, this.problem);
    return model;
  }

  /** For interventions, which come before all else at their instant. */
  deployInstead(model: M, hold: boolean): void {
    const { now, tick } = this.engine;
    this.imposed = { model, hold };
    if (toTicks(Math.round(now / this.every) * this.every, 'The time') === tick) return;
    // Samples that answer the replaced model would dilute the next fit, whether they have come or are on their way.
    this.learn();
    this.intake.dropOutstanding();
    this.deploy();
  }

  private get fault() {
    return World.contentsOf(this.world).tamperer?.modelFault;
  }

  private beginWarmUp(): void {
    if (this.held !== undefined) return;
    this.intake.beginWarmUp(retraining(this.problem, this.world.random(`${this.name} warm-up`)));
    this.announce();
  }

  private begin(): void {
    this.intake.endWarmUp();
    if (this.held === undefined) this.startLearning(this.intake.learning?.update() ?? this.model);
    this.deploy();
  }

  private startLearning(start: M): void {
    const { learner = retraining } = this.options;
    const learning = learner({ ...this.problem, start }, this.world.random(this.name));
    assertSynchronous(learning);
    this.intake.learning = this.fault === 'frozen' ? withoutLearning(learning) : learning;
    this.model = this.allowed(learning.first ?? start);
  }

  private endRound(): void {
    if (this.hasDiverged && !this.imposed) return;
    this.hasEndedRound = true;
    this.roundEnds.next();
    this.learn();
    this.deploy();
  }

  private learn(): void {
    this.deployment.verify();
    this.intake.deliverLateLabels();
    const next = this.intake.learning?.update();
    assertSynchronous(next);
    if (next !== undefined) this.model = this.allowed(next);
  }

  private allowed(model: M): M {
    return this.space.nearest(this.space.checked(model, "The learner's model"));
  }

  private impose({ model, hold }: Imposed<M>): M {
    this.imposed = this.held = undefined;
    if (hold) this.hold(model);
    else if (!this.intake.learning) this.startLearning(model);
    this.intake.learning?.adopt?.(copy(model));
    this.model = model;
    return model;
  }

  private deploy(): void {
    const fixed = this.imposed ? this.impose(this.imposed) : this.held;
    const learnt = fixed === undefined ? this.model : fixed;
    this.learnt.next(copy(learnt));
    this.hasDiverged = fixed === undefined && this.space.isDiverged(learnt);
    if (this.hasDiverged) {
      this.diverged ??= { series: this.learnt.name, time: this.engine.now };
      this.intake.learning = undefined;
      return;
    }
    if (this.intake.learning) this.findings.record(this.intake.learning);
    const next = fixed === undefined ? this.release(learnt) : fixed;
    if (this.deployments === 0 || !this.space.isSame(next, this.deployment.current)) this.deployments++;
    this.deployment.current = next;
    this.announce();
  }

  private announce(): void {
    this.intake.deploy(this.deployment.current);
    this.deployment.announce();
  }

  private onAlarm(alarm: Observable<number>, work: () => void): void {
    const subscribe = () => alarm.subscribe(() => this.engine.actAs({ label: this.name }, 0, work));
    actingAs(this.engine, this, subscribe);
  }
}
