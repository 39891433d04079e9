import { asapScheduler, asyncScheduler, config, queueScheduler, ReplaySubject, Subscriber } from 'rxjs';
import { dateTimestampProvider } from 'rxjs/internal/scheduler/dateTimestampProvider';
import { intervalProvider } from 'rxjs/internal/scheduler/intervalProvider';
import { timeoutProvider } from 'rxjs/internal/scheduler/timeoutProvider';
import type { Engine } from '../engine.ts';
import type { Random } from '../random/random.ts';
import { LAZY_REMOVAL } from '../streams/lazy-removal.ts';
import { Timers } from '../streams/timers.ts';
import { Tracer, tracingWith } from '../streams/tracer.ts';
import type { Replacement } from './outside-world.ts';
import { outsideWorld } from './outside-world.ts';

/** A `ReplaySubject` stores the window that it is given, and then raises it to 1. This keeps the first of the two. */
const EXACT_WINDOW: PropertyDescriptor = {
  configurable: true,
  set(this: object, window: number) {
    Object.defineProperty(this, '_windowTime', { get: () => window, set() {} });
  },
};

const NO_MATH_RANDOM =
  'Math.random() would make this run impossible to replay. Use the `random` that reactions receive, or world.random(name).';
const NO_REAL_TIMERS =
  'A wall-clock timer was started, which never fires in a run. Use world.at, world.every or the timers of rxjs. ' +
  'If rxjs started it, a second copy of rxjs is loaded: `npm ls rxjs` must show a single 7.8.';
const NO_PROMISES =
  'A promise or asapScheduler was used, whose work would arrive after the run. Keep setup and reactions synchronous.';

/**
 * Patches globals while a world is set up or stepped, and restores them afterwards. rxjs's timers then run in simulated
 * time, its unhandled errors fail the run, and real timers, promises and Math.random throw.
 */
export class GlobalPatches {
  private readonly replacements: Replacement[];
  private readonly tracer: Tracer;

  /** Guarding names imported from node:crypto is dear, so it is for a scenario's first run. */
  constructor(
    private readonly engine: Engine,
    private readonly isFirstRun: boolean,
  ) {
    const timers = new Timers(engine);
    const refuse = (message: string) => () => {
      throw engine.fail(new Error(message));
    };
    const failRun = (error: unknown) => {
      throw engine.fail(error);
    };
    this.tracer = new Tracer(engine.causes);
    this.replacements = [
      [intervalProvider, 'delegate', timers],
      [dateTimestampProvider, 'delegate', timers],
      // rxjs sets a timeout only to report an error later, by when the run would have "succeeded".
      [timeoutProvider, 'delegate', { setTimeout: (report: () => void) => report() }],
      [config, 'onUnhandledError', failRun],
      LAZY_REMOVAL,
      [Math, 'random', refuse(NO_MATH_RANDOM)],
      [globalThis, 'setTimeout', refuse(NO_REAL_TIMERS)],
      [globalThis, 'setInterval', refuse(NO_REAL_TIMERS)],
      [globalThis, 'queueMicrotask', refuse(NO_PROMISES)],
      [Promise.prototype, 'then', refuse(NO_PROMISES)],
      ...outsideWorld((error) => engine.fail(error), isFirstRun),
    ];
  }

  run<Outcome>(work: () => Outcome): Outcome {
    const { engine, tracer } = this;
    if (engine.failure) throw engine.failure;
    if (engine.running) throw new Error('A world cannot be stepped from inside one of its own events.');
    // A run may itself start inside an rxjs timer, where the scheduler would defer all of our work.
    const idleSchedulers = [asyncScheduler, asapScheduler, queueScheduler].flatMap((scheduler): Replacement[] => [
      [scheduler, '_active', false],
      [scheduler, '_scheduled', undefined],
      [scheduler, 'actions', []],
    ]);
    const originals = replace([
      ...this.replacements,
      ...idleSchedulers,
      // Tracing is on throughout setup, since a platform may be declared after its pipelines.
      ...(engine.causes.isTracing || tracer.isSettingUp ? tracingWith(tracer) : []),
    ]);
    const { prototype } = Subscriber;
    const unfollowed = replace(engine.wiring ? [[prototype, 'next', engine.wiring.following(prototype.next)]] : []);
    const wasNested = Object.hasOwn(ReplaySubject.prototype, '_windowTime');
    Object.defineProperty(ReplaySubject.prototype, '_windowTime', EXACT_WINDOW);
    this.updateImports();
    engine.running = true;
    try {
      const outcome = work();
      if (engine.failure) throw engine.failure;
      return outcome;
    } catch (error) {
      throw engine.fail(error);
    } finally {
      engine.running = false;
      tracer.isSettingUp = false;
      replace([...unfollowed, ...originals]);
      if (!wasNested) Reflect.deleteProperty(ReplaySubject.prototype, '_windowTime');
      this.updateImports();
    }
  }

  private updateImports(): void {
    if (this.isFirstRun) globalThis.process?.getBuiltinModule?.('node:module').syncBuiltinESMExports();
  }
}

/** Runs code that is not ours, such as a library's training, with `Math.random` drawing from a seeded stream. */
export function withMathRandom<Outcome>(random: Random, work: () => Outcome): Outcome {
  const originals = replace([[Math, 'random', () => random.uniform()]]);
  try {
    return work();
  } finally {
    replace(originals);
  }
}

/** Returns the replacements that undo these. */
function replace(replacements: Replacement[]): Replacement[] {
  return replacements.map(([owner, property, value]) => {
    const original: unknown = Reflect.get(owner, property);
    Reflect.set(owner, property, value);
    return [owner, property, original];
  });
}
