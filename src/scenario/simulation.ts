// Runs a scenario. `Simulation` resolves the parameters, calls `setup` on a new world, and advances the engine,
// applying interventions when they are due. A run is a pure function of scenario, parameters, seed and interventions,
// so a fork is a deterministic replay with one more intervention, and no state is checkpointed.
// Read `scenario.ts` and `param.ts` next, for what a scenario declares. `snapshot.ts`, `digest.ts` and `result.ts`
// build the result, and `runner.ts` lets claims and analyses do their runs in other threads.

import './portable-powers.ts';
import { type ColumnChoice, Table } from '../data/table.ts';
import { Engine } from '../kernel/engine.ts';
import { assertSynchronous, checkOptions, InputError } from '../kernel/errors.ts';
import { GlobalPatches } from '../kernel/guards/global-patches.ts';
import { Seal } from '../kernel/guards/shared-data.ts';
import { nodeProcess } from '../kernel/node-process.ts';
import { Wiring } from '../kernel/recording/wiring.ts';
import { TICKS_PER_UNIT, toTicks } from '../kernel/time.ts';
import { Contents, World } from '../kernel/world.ts';
import { replayCommand } from './command.ts';
import { applyIntervention, checkIntervention, type Intervention } from './interventions.ts';
import type { Arguments, Inputs, Params } from './param.ts';
import { argumentOf, type Resolved, resolveParams, seedParam, toStored, untilParam } from './resolve.ts';
import { type Result, toResult } from './result.ts';
import { isScenario, type Scenario } from './scenario.ts';
import { snapshot } from './snapshot.ts';

export interface RunOptions<P extends Params = Params> {
  params?: Inputs<P>;
  /** Default 1. */
  seed?: number;
  /** Default: the scenario's own. Events at this very time are included. */
  until?: number;
  interventions?: readonly Intervention[];
  /** Keep every agent's final state in the result. */
  outcomes?: boolean;
  /** Agents whose biographies to write. Following changes nothing in the run. */
  follow?: readonly { population: string; id: number }[];
}

export const RUN_OPTIONS = ['params', 'seed', 'until', 'interventions', 'outcomes', 'follow'] as const;

/** Scenarios that have been run, and so can do without the costliest guards. */
const tried = new WeakSet<object>();

/** A browser has no CPU clock, so there this is wall time. */
function cpuSeconds(): number {
  const usage = nodeProcess?.cpuUsage();
  return usage ? (usage.user + usage.system) / 1e6 : performance.now() / 1e3;
}

/** A live world. However it is stepped, it does just what one `run` to the same time would. */
export class Simulation<P extends Params = Params> {
  /** For reading, as with `findPopulation`. Changes go through `intervene`, so that they can be replayed. */
  readonly world: World;
  /** Where `advance()` stops by default. */
  readonly until: number;

  private readonly resolved: Map<string, Resolved>;
  private readonly contents: Contents;
  private readonly engine: Engine;
  private readonly patches: GlobalPatches;
  /** In order of time; the first `applied` have happened. */
  private readonly interventions: Intervention[] = [];
  private lists: { name: string; seal: Seal }[] = [];
  private readonly columns: Record<string, ColumnChoice> = {};
  private applied = 0;
  private finishedTick = -1;
  private spentSeconds = 0;

  constructor(
    private readonly scenario: Scenario<P>,
    private readonly options: RunOptions<P> = {},
    /** For the library's own displays. `prepare` is called before `setup`. */
    { isTraced, prepare }: { isTraced?: boolean; prepare?(contents: Contents): void } = {},
  ) {
    if (!isScenario(scenario)) throw new InputError('Expected a scenario, as made by scenario({ … }).');
    checkOptions('a run', options, RUN_OPTIONS);
    this.resolved = resolveParams(scenario.params, options.params);
    this.until = untilParam.parse(options.until ?? scenario.until, 'until');
    this.engine = new Engine(seedParam.parse(options.seed ?? seedParam.default, 'seed'), () => this.replayCommand());
    this.patches = new GlobalPatches(this.engine, !tried.has(scenario));
    this.contents = new Contents(this.engine);
    // Biographies learn from the trace what an agent sent.
    if (isTraced || options.follow?.length) this.engine.wiring = new Wiring(this.engine);
    prepare?.(this.contents);
    this.world = new World(this.contents);

    const { followed, rosters } = this.contents;
    for (const { population, id } of options.follow ?? []) {
      followed.set(population, (followed.get(population) ?? new Map()).set(id, []));
    }
    this.patches.run(() => this.engine.actAs({ label: 'setup' }, 0, () => this.setUp()));
    for (const population of followed.keys()) rosters.get(population);
    for (const intervention of options.interventions ?? []) this.intervene(intervention);
  }

  get now(): number {
    return this.engine.now;
  }

  /** The time of the next event, or Infinity. */
  peek(): number {
    const next = Math.min(this.engine.peek(), this.nextInterventionTick());
    return next > this.engine.stopTick ? Infinity : next / TICKS_PER_UNIT;
  }

  /** Runs everything that happens at the next instant. Returns false if nothing is left before `until`. */
  step(): boolean {
    const next = this.peek();
    if (toTicks(next, 'The time') > toTicks(this.until, 'until')) return false;
    this.advance(next);
    return true;
  }

  /** Runs up to and including `time`, or until the scenario stops the run. */
  advance(time = this.until): this {
    const { engine } = this;
    const limit = toTicks(untilParam.parse(time, 'The time to advance to'), 'The time');
    if (limit < engine.tick) throw new InputError(`Cannot go back from time ${this.now} to ${time}. Start again.`);
    const before = cpuSeconds();
    this.patches.run(() => {
      for (let tick = this.nextInterventionTick(); tick <= limit; tick = this.nextInterventionTick()) {
        if (tick > engine.tick) engine.advance(tick - 1);
        if (tick > engine.stopTick) break;
        engine.tick = tick;
        applyIntervention(this.interventions[this.applied++], this.contents);
      }
      engine.advance(limit);
      engine.turns?.verify();
      for (const check of engine.openChecks) check();
      this.checkParameters(time >= this.until || engine.stopTick < Infinity);
    });
    this.finishedTick = engine.tick;
    tried.add(this.scenario);
    this.spentSeconds += cpuSeconds() - before;
    return this;
  }

  /** Plans a change for a time that has not been run yet. */
  intervene(intervention: Intervention): void {
    const checked = checkIntervention(intervention, this.scenario.params, this.contents);
    if (toTicks(checked.at, 'The time') <= this.finishedTick) {
      throw new InputError(
        `Time ${checked.at} has already been run. Intervene later than ${this.now}, or start again.`,
      );
    }
    const position = this.interventions.findLastIndex(({ at }) => at <= checked.at) + 1;
    this.interventions.splice(position, 0, checked);
  }

  /** What has happened so far. */
  result(): Result {
    const { engine } = this;
    if (engine.failure) throw engine.failure;
    return toResult({
      format: 1,
      scenario: this.scenario.name,
      params: Object.fromEntries([...this.resolved].map(([name, { value }]) => [name, toStored(value)])),
      seed: engine.seed,
      until: this.now,
      ...(this.interventions.length > 0 && { interventions: [...this.interventions] }),
      ...(Object.keys(this.columns).length > 0 && { columns: this.columns }),
      ...snapshot(this.contents, this.options.outcomes ?? false),
      stats: { reactions: engine.reactions, cpuSeconds: this.spentSeconds },
    });
  }

  private setUp(): void {
    const { scenario, resolved, world } = this;
    const args = Object.entries(scenario.params).map(([name, { lever }]) => {
      const argument = argumentOf(resolved, name);
      return [name, lever ? world.store(name, argument) : argument];
    });
    assertSynchronous(scenario.setup(world, Object.fromEntries(args) as Arguments<P>));
    for (const [name, argument] of args) {
      const choice = argument instanceof Table && Table.partsOf(argument).choice;
      if (choice) this.columns[String(name)] = choice;
    }
    this.lists = args.flatMap(([name, list]) =>
      Array.isArray(list) ? { name: String(name), seal: new Seal(list) } : [],
    );
  }

  private checkParameters(isOver: boolean): void {
    const changed = this.lists.find(({ seal }) => seal.isBroken)?.name;
    if (changed) {
      throw new TypeError(
        `The list parameter "${changed}", which all agents share, was changed during the run. Work on a copy, as in [...${changed}].`,
      );
    }
    const applied = isOver ? this.interventions.slice(0, this.applied).filter(({ at }) => at < this.now) : [];
    for (const name of applied.flatMap(({ set = {} }) => Object.keys(set))) {
      const { isHeeded, readInSetup } = this.contents.stores.get(name);
      if (isHeeded || !readInSetup) continue;
      throw readInSetup(
        `The lever "${name}" was changed, but only setup ever read it, so nothing could follow. Read ${name}.value in the ` +
          `reaction that needs it, or ${name}.initial in setup if the starting value is meant.`,
      );
    }
  }

  private nextInterventionTick(): number {
    return toTicks(this.interventions[this.applied]?.at ?? Infinity, 'The time');
  }

  private replayCommand(): string {
    const { scenario, options, engine, interventions } = this;
    const until = Math.max(this.until, this.now);
    return replayCommand(scenario, { params: options.params, seed: engine.seed, until, interventions });
  }
}

/** Sets a world up, to be stepped. */
export const start = <P extends Params>(scenario: Scenario<P>, options?: RunOptions<NoInfer<P>>): Simulation<P> =>
  new Simulation(scenario, options);

/** A run is a pure function of scenario, parameters, seed and interventions. */
export const run = <P extends Params>(scenario: Scenario<P>, options?: RunOptions<NoInfer<P>>): Result =>
  start(scenario, options).advance().result();
