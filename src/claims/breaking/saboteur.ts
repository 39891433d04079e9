import { EMPTY, ignoreElements, map, type Observable, tap } from 'rxjs';
import type { Declaration, ModelFault, Reaction, Tamperer } from '../../kernel/agents/tampering.ts';
import { copy } from '../../kernel/copy.ts';
import type { World } from '../../kernel/world.ts';
import { platformsOf } from '../../learning/platform/platforms.ts';
import { type Breakage, breakageText } from './breakage.ts';

/** Shared by all the worlds of one job. It counts reactions, not seconds, so that reports repeat on any machine. */
export interface Meter {
  reactions: number;
  readonly allowance: number;
}

/** Applies a breakage to one world, if there is one, and notes all that could be broken there. */
export class Saboteur implements Tamperer {
  readonly modelFault: ModelFault | undefined;
  private readonly target: string | undefined;
  private readonly behaviours: Breakage[] = [];
  private readonly namesakes = new Map<string, number>();
  /** Reactions whose events may carry news, with their streams. */
  private readonly informed = new Map<Breakage, object>();

  constructor(
    private readonly world: World,
    breakage: Breakage | undefined,
    private readonly meter: Meter,
  ) {
    this.target = breakage && breakageText(breakage);
    this.modelFault = breakage?.kind === 'frozen' || breakage?.kind === 'unseen' ? breakage.kind : undefined;
  }

  get possible(): Breakage[] {
    const platforms = platformsOf(this.world);
    // For a reaction to the models themselves, `unseen` does the same, and also in an analysis.
    const stale = [...this.informed].filter(([, stream]) => !platforms.some(({ models }) => models === stream));
    const ofModels: Breakage[] = platforms.length > 0 ? [{ kind: 'frozen' }, { kind: 'unseen' }] : [];
    return [...this.behaviours, ...stale.map(([breakage]) => breakage), ...ofModels];
  }

  on<Event, Args extends unknown[]>(
    declaration: Declaration,
    stream: Observable<Event>,
    react: Reaction<Args, unknown>,
  ): [Observable<Event>, Reaction<Args, unknown>] {
    const off = this.declare(declaration);
    const stale: Breakage = { ...off, kind: 'stale' };
    if (this.isTarget(off)) return [stream.pipe(ignoreElements()), react];
    let first: { event: Event } | undefined;
    const isStale = this.isTarget(stale);
    const pass = (event: Event) => {
      // A clock's events say only what time it is.
      if (first && event !== first.event && event !== this.world.now) this.informed.set(stale, stream);
      first ??= { event: copy(event) };
      return isStale ? copy(first.event) : event;
    };
    return [stream.pipe(map(pass)), this.metered(react)];
  }

  reaction<Args extends unknown[], Reply>(
    declaration: Declaration,
    react: Reaction<Args, Reply>,
  ): { react: Reaction<Args, Reply>; isOff: boolean } {
    const isOff = this.isTarget(this.declare(declaration));
    // Unanswered questions count too, since a scenario may ask until it gets a reply.
    return { react: this.metered(isOff ? () => undefined as Reply : react), isOff };
  }

  pipeline<Args extends unknown[]>(
    declaration: Declaration,
    pipeline: Reaction<Args, Observable<unknown>>,
  ): Reaction<Args, Observable<unknown>> {
    if (this.isTarget(this.declare(declaration))) return () => EMPTY;
    return (...args) => pipeline(...args).pipe(tap(() => this.count()));
  }

  private declare({ population, label }: Declaration) {
    const name = `${population} ${label}`;
    const ordinal = (this.namesakes.get(name) ?? 0) + 1;
    this.namesakes.set(name, ordinal);
    const off = { kind: 'off', population, behaviour: ordinal === 1 ? label : `${label} (${ordinal})` } as const;
    this.behaviours.push(off);
    return off;
  }

  private isTarget(breakage: Breakage): boolean {
    return breakageText(breakage) === this.target;
  }

  private metered<Args extends unknown[], Reply>(react: Reaction<Args, Reply>): Reaction<Args, Reply> {
    return (...args) => {
      this.count();
      return react(...args);
    };
  }

  private count(): void {
    if (++this.meter.reactions > this.meter.allowance) throw new Error('The broken world does too much work.');
  }
}
