import { Observable } from 'rxjs';
import { Channel, listenTo } from '../kernel/channel.ts';
import type { Engine } from '../kernel/engine.ts';
import type { Random } from '../kernel/random.ts';
import { streamName } from '../kernel/streams.ts';
import { assertSynchronous } from '../kernel/synchronous.ts';
import { World } from '../kernel/world.ts';
import { type Hook, Interception } from './interception.ts';
import type { Learner, Learning, Problem } from './learner.ts';
import { retrain } from './learners/retrain.ts';
import { isDiverged, type Model, project } from './model.ts';
import { checkModel, checkProblem, isModel } from './problem-checks.ts';

export interface PlatformOptions<Sample> extends Problem<NoInfer<Sample>> {
  /** Where models are deployed: at time 0 and after every round, changed or not. */
  models: Channel<Model>;
  /** Where samples come back. */
  data: Observable<Sample>;
  /** Default: retraining. */
  learner?: Learner<NoInfer<Sample>>;
  /** The length of a round. Default 1. */
  every?: number;
  /** Turns what was learnt into what is deployed. The series `model` holds the former. */
  release?(model: Model): Model;
  /** Begin from the best fit to the samples that `start` brings back at once, rather than from `start` itself. */
  warmUp?: boolean;
  /** Tells several platforms apart. This one's series is then `NAME.model`. */
  name?: string;
}

const retraining = <Sample>(problem: Problem<Sample>, random: Random): Learning<Sample> =>
  retrain.start(problem as Problem, random, {});

/** An institution that deploys models, and learns from the samples that come back. */
export class Platform<Sample> {
  readonly name: string;
  readonly problem: Problem<Sample>;
  /** What has been learnt: the first model at time 0, then one a round, each just before it is deployed. */
  readonly learnt: Channel<Model>;
  /** The length of a round. */
  readonly every: number;
  /** The model that people now face. */
  deployed: Model;

  private readonly engine: Engine;
  private readonly interception: Interception<Sample>;
  private readonly watchers: ((sample: Sample) => void)[] = [];
  private readonly roundEnds: Channel<void>;
  private learning: Learning<Sample> | undefined = undefined;
  private model: Model;
  private held: Model | undefined;
  private isWarmingUp = false;
  private hasDiverged = false;

  constructor(
    private readonly world: World,
    private readonly options: PlatformOptions<Sample>,
  ) {
    const { models, data, learner, every = 1, release, warmUp, name, ...problem } = options;
    checkProblem(problem, models, learner);
    const series = name === undefined ? 'model' : `${name}.model`;
    this.name = name ?? 'platform';
    this.problem = problem;
    this.every = every;
    this.model = this.deployed = [...problem.start];
    this.engine = World.contentsOf(world).engine;
    this.interception = new Interception(this.engine, this.name);
    this.learnt = new Channel(this.engine, series);
    this.roundEnds = new Channel(this.engine, `${this.name} rounds`);

    world.record(series, this.learnt);
    listenTo(data, "A platform's data", (sample) => this.receive(sample));
    if (warmUp) this.onAlarm(world.at(0), () => this.beginWarmUp());
    this.onAlarm(world.at(0), () => this.begin());
    this.onAlarm(world.every(every), () => this.endRound());
  }

  /** Changes or withholds samples on their way in. `name` keys the hook's random draws. */
  intercept(hook: Hook<Sample>, name?: string): void {
    this.interception.add(hook, name);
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

  /** Stops learning for good, and deploys `model` as it is from the next deployment on. */
  hold(model: Model = this.deployed): void {
    this.held = [...checkModel(model, this.problem.start.length, 'The model to hold')];
    this.learning = undefined;
  }

  /** What would be deployed if `model` were learnt. */
  release(model: Model): Model {
    return checkModel(this.options.release?.(model) ?? model, model.length, 'The released model');
  }

  private receive(sent: Sample): void {
    let sample = sent;
    if (!this.interception.isEmpty) {
      const passed = this.interception.apply(sent, this.modelReactedTo());
      if (passed === undefined) return;
      sample = passed;
    }
    if (!this.isWarmingUp) for (let index = 0; index < this.watchers.length; index++) this.watchers[index](sample);
    this.learning?.observe(sample);
  }

  /** The event being reacted to, if it is a model from this platform, whether directly or through a pipe. */
  private modelReactedTo(): Model {
    const { stream, event } = this.engine.activity;
    const isFromHere = stream instanceof Observable && streamName(stream) === this.options.models.name;
    return isFromHere && isModel(event, this.deployed.length) ? event : this.deployed;
  }

  private beginWarmUp(): void {
    if (this.held) return;
    this.isWarmingUp = true;
    this.learning = retraining(this.problem, this.world.random(this.name));
    this.options.models.next([...this.deployed]);
  }

  private begin(): void {
    this.isWarmingUp = false;
    if (!this.held) {
      const start = this.learning?.update() ?? this.model;
      const learner = this.options.learner ?? retraining;
      this.learning = learner({ ...this.problem, start }, this.world.random(this.name));
      assertSynchronous(this.learning);
      this.adopt(this.learning.first ?? start);
    }
    this.deploy();
  }

  private endRound(): void {
    if (this.hasDiverged) return;
    this.roundEnds.next();
    const next = this.learning?.update();
    assertSynchronous(next);
    if (next !== undefined) this.adopt(next);
    this.deploy();
  }

  private adopt(model: Model): void {
    const { start, bounds } = this.problem;
    this.model = project([...checkModel(model, start.length, "The learner's model")], bounds);
  }

  private deploy(): void {
    const { held, model, options } = this;
    this.learnt.next([...(held ?? model)]);
    this.hasDiverged = !held && isDiverged(model);
    if (this.hasDiverged) {
      this.learning = undefined;
      return;
    }
    this.deployed = held ?? this.release(model);
    options.models.next([...this.deployed]);
  }

  private onAlarm(alarm: Observable<number>, work: () => void): void {
    alarm.subscribe(() => this.engine.actAs({ label: this.name }, 0, work));
  }
}
