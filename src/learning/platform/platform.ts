// The platform closes the loop: it deploys a model on a channel, takes in the samples that come back, and at the end of
// each round deploys what its learner makes of them. A sample's way in, past hooks and delays, is in `intake.ts`.
// Collectives are hooks (`interception.ts`). `platforms.ts` declares and finds the platforms of a world.

import { Observable } from 'rxjs';
import type { ModelFault } from '../../kernel/agents/tampering.ts';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous, checkOptions, InputError } from '../../kernel/errors.ts';
import { declaredHere, Seal } from '../../kernel/guards/shared-data.ts';
import type { Recordable } from '../../kernel/recording/series.ts';
import { actingAs } from '../../kernel/recording/wiring.ts';
import { Channel, listenAs } from '../../kernel/streams/channel.ts';
import { toTicks } from '../../kernel/time.ts';
import type { Deployer } from '../../kernel/world.ts';
import { World } from '../../kernel/world.ts';
import { mean } from '../../math/vectors.ts';
import { Estimator } from '../estimator.ts';
import type { Learner, Learning } from '../learner.ts';
import { retraining } from '../learners/retraining/retrain.ts';
import type { Loss } from '../losses/loss.ts';
import type { Model } from '../model.ts';
import { isVector } from '../model.ts';
import type { ModelSpace } from '../model-space.ts';
import { modelSpaceOf } from '../model-space.ts';
import type { Coding, Problem, ResponseModel } from '../problem.ts';
import { checkLearner, checkProblem, modelFromOutside, withTrainOf } from './checks.ts';
import { Findings } from './findings.ts';
import { Intake } from './intake.ts';
import type { Hook } from './interception.ts';
import { sampleCheck } from './sample-check.ts';

export interface PlatformOptions<Sample, M = Model> extends Problem<NoInfer<Sample>, NoInfer<M>> {
  /** Where models are deployed: at time 0 and after every round, changed or not. */
  models: Channel<M>;
  /** Where samples come back. */
  data: Observable<Sample>;
  coding?: Coding<NoInfer<Sample>>;
  baseline?: readonly NoInfer<Sample>[];
  response?: ResponseModel<NoInfer<Sample>>;
  /** Default: retraining. */
  learner?: Learner<NoInfer<Sample>, NoInfer<M>>;
  /** The length of a round. Default 1. */
  every?: number;
  /** How long a sample takes to reach the learner. Watchers see it at once. Default 0. */
  labelDelay?: number;
  /** Begin from the best fit to the samples that `start` brings back at once, rather than from `start` itself. */
  warmUp?: boolean;
  /** False leaves out the series `model`, which is otherwise kept of a number or a list of numbers. */
  recordModel?: boolean;
  /** Builds a model from its JSON, for `deploy`. Needed only for models that are not plain data. */
  fromJson?(json: never): NoInfer<M>;
  /** Tells several platforms apart. This one's series is then `NAME.model`. */
  name?: string;
}

const OPTIONS = [
  ...([
    'models',
    'data',
    'start',
    'loss',
    'train',
    'learner',
    'bounds',
    'simplex',
    'release',
    'every',
    'labelDelay',
  ] as const),
  ...(['warmUp', 'recordModel', 'fromJson', 'name', 'names', 'coding', 'baseline', 'response'] as const),
];

interface Imposed<M> {
  model: M;
  hold: boolean;
}

/** Takes nothing in, but still reports, so that its series exist. */
const frozen = <Sample, M>(learning: Learning<Sample, M>): Learning<Sample, M> => ({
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
  private readonly fault: ModelFault | undefined;
  private hasEndedRound = false;
  private model: M;
  private readonly slip = declaredHere();
  /** The deployed model, and the event that announced it. */
  private seal: Seal | undefined;
  private current: M;
  /** Under the fault `unseen`, what people are shown instead of the current model. */
  private decoy: M | undefined;
  private held: M | undefined;
  /** From an intervention at the end of a round, until that round's deployment. */
  private imposed: Imposed<M> | undefined;

  constructor(
    private readonly world: World,
    private readonly options: PlatformOptions<Sample, M>,
  ) {
    const {
      models,
      data,
      learner,
      every = 1,
      labelDelay = 0,
      warmUp,
      recordModel = true,
      fromJson: _,
      name,
      ...declared
    } = options;
    const problem = withTrainOf(learner, declared);
    checkOptions('platform', options, OPTIONS);
    checkProblem(problem, models, learner);
    if (Object.is(models, data))
      throw new TypeError("A platform's `models` and `data` must be two different channels.");
    checkLearner(learner, problem);
    const series = name === undefined ? 'model' : `${name}.model`;
    this.name = name ?? 'platform';
    this.problem = problem;
    this.every = every;
    this.models = models;
    this.space = modelSpaceOf(problem);
    this.model = this.current = copy(problem.start);
    this.engine = World.contentsOf(world).engine;
    this.fault = World.contentsOf(world).tamperer?.modelFault;
    this.intake = new Intake(this.engine, {
      platform: this.name,
      channel: models,
      start: this.current,
      labelDelay,
      // A user's own `train` may expect gaps.
      check:
        problem.train || problem.loss.checksSamples
          ? undefined
          : sampleCheck(problem as Problem<unknown, unknown> as Problem),
    });
    this.learnt = new Channel(this.engine, series);
    this.roundEnds = new Channel(this.engine, `${this.name} rounds`);
    this.findings = new Findings(world, name);
    this.declareWiring();

    const isRecordable = isVector(problem.start) || typeof problem.start === 'number';
    if (recordModel && isRecordable) world.record(series, this.learnt as Observable<M & Recordable>);
    // Untraced, a sample is put down to the current model, so the learner does not learn of the decoy.
    if (this.fault !== 'unseen') models.trace();
    listenAs(this.engine, this)(data, "A platform's data", (sample) => this.intake.receive(sample));
    this.engine.openChecks.add(() => this.verifyModel());
    if (warmUp) this.onAlarm(world.at(0), () => this.beginWarmUp());
    this.onAlarm(world.at(0), () => this.begin());
    this.onAlarm(world.every(every), () => this.endRound());
  }

  /** The model that people now face. A sample that follows from reading it answers it, however late. */
  get deployed(): M {
    // Any code in a run may pass the model on to agents. Analyses read it between steps, and get the true one.
    if (!this.engine.running) return this.current;
    this.intake.noteReading();
    const shown = this.decoy === undefined ? this.current : this.decoy;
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
    this.intake.intercept(this.traced(hook, name), false, name);
  }

  /** Like `intercept`, for the platform's own checks: they see what is left after every other hook. */
  screen(hook: Hook<Sample, M>, name?: string): void {
    this.intake.intercept(this.traced(hook, name), true, name);
  }

  /** Shows `watcher` every sample that gets through, once any warm-up is over. It must not keep the sample itself. */
  watch(watcher: (sample: Sample) => void): void {
    this.intake.watch(watcher);
  }

  /** At the end of each round that had samples, their mean `measure` under the deployed model. */
  average(measure: Loss<Sample, M>): Observable<number> {
    const { batch } = measure;
    if (batch) return this.summarize((model, samples) => mean(batch(model, samples)));
    return new Observable((subscriber) => {
      const round = { total: 0, count: 0 };
      this.watch((sample) => {
        round.total += measure(this.current, sample);
        round.count++;
      });
      return this.roundEnds.listen(() => {
        if (round.count > 0) subscriber.next(round.total / round.count);
        round.total = round.count = 0;
      });
    });
  }

  /** Like `average`, for a figure that needs all of a round's samples at once. It keeps copies of them. */
  summarize(figure: (model: M, samples: readonly Sample[]) => number): Observable<number> {
    return new Observable((subscriber) => {
      let samples: Sample[] = [];
      this.watch((sample) => samples.push(copy(sample)));
      return this.roundEnds.listen(() => {
        if (samples.length > 0) subscriber.next(figure(this.current, samples));
        samples = [];
      });
    });
  }

  /** What the learner would deploy if it had to stop now: for one that does not explore, the deployed model. */
  get best(): M {
    if (this.engine.running) this.engine.wiring?.noteReading(this);
    const best = this.intake.learning?.best?.();
    return best !== undefined ? this.release(this.allowed(best)) : this.current;
  }

  /** Stops learning, and deploys `model` as it is from the next deployment on. */
  hold(model: M = this.current): void {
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
    const isOpaque = typeof model === 'function' || model instanceof Estimator;
    return this.options.fromJson && !isOpaque ? JSON.parse(JSON.stringify(model)) : model;
  }

  parseModel(input: unknown): M {
    const model = this.modelFrom(input);
    const { bounds, simplex, release } = this.problem;
    if (this.space.isDiverged(model)) throw new InputError(`The model [${model}] is too large to deploy.`);
    // Constraints bind what is learnt, which `release` may take elsewhere.
    if (release || this.space.isSame(model, this.space.nearest(model))) return model;
    const allowed = simplex ? 'weights that sum to 1' : `within the bounds ${JSON.stringify(bounds)}`;
    throw new InputError(`The platform cannot deploy [${model}]: its models are ${allowed}.`);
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
    this.intake.learning = this.fault === 'frozen' ? frozen(learning) : learning;
    this.model = this.allowed(learning.first ?? start);
  }

  private endRound(): void {
    if (this.hasDiverged && !this.imposed) return;
    this.hasEndedRound = true;
    this.roundEnds.next();
    this.learn();
    this.deploy();
  }

  private verifyModel(): void {
    if (!this.seal?.isBroken) return;
    throw this.slip(
      'The deployed model, which every agent shares, was changed during the round. Work on a copy, as in `copy(model)`.',
    );
  }

  private learn(): void {
    this.verifyModel();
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
    if (this.deployments === 0 || !this.space.isSame(next, this.current)) this.deployments++;
    this.current = next;
    this.announce();
  }

  private announce(): void {
    this.intake.deploy(this.current);
    if (this.fault === 'unseen') this.decoy ??= this.release(copy(this.problem.start));
    const event = copy(this.decoy === undefined ? this.current : this.decoy);
    this.seal = new Seal([event, this.current]);
    this.options.models.next(event);
  }

  private onAlarm(alarm: Observable<number>, work: () => void): void {
    const subscribe = () => alarm.subscribe(() => this.engine.actAs({ label: this.name }, 0, work));
    actingAs(this.engine, this, subscribe);
  }

  private declareWiring(): void {
    const { wiring } = this.engine;
    if (!wiring) return;
    wiring.wire(wiring.declare(this, 'platform', this.name), this.options.models);
    wiring.wire(this, wiring.declare(this.learnt, 'signal', 'learnt models', this));
    wiring.wire(this, wiring.declare(this.roundEnds, 'signal', 'round ends', this));
  }

  private traced(hook: Hook<Sample, M>, name = 'hook'): Hook<Sample, M> {
    const { wiring } = this.engine;
    if (!wiring) return hook;
    wiring.declare(hook, /^collective\b/.test(name) ? 'collective' : 'hook', name, this);
    const { concerns } = hook;
    const traced: Hook<Sample, M> = wiring.intercepting(hook, this);
    if (concerns) traced.concerns = (sender) => wiring.as(hook, () => concerns.call(hook, sender));
    return traced;
  }
}
