import type { Actors } from '../activity.ts';
import { isObject } from '../copy.ts';
import { declaredHere, immutable, objectsIn, Seal } from './shared-data.ts';

type Progress = { readonly reactions: number; readonly crowds: readonly Actors[] };

/** Changing an agent is what reactions are for, wherever it is reached from. */
const holdsAgent = (data: unknown, { crowds }: Progress): boolean => {
  const objects = objectsIn(data);
  return crowds.some(({ agents }) => agents.some((agent) => objects.has(agent)));
};

/** Watches the events of one reaction, which all who react share. */
export class EventGuard {
  private readonly slip = declaredHere();
  private isOn = true;

  constructor(private readonly progress: Progress) {}

  seal(event: unknown): Seal | undefined {
    return this.isOn && isObject(event) && !immutable.has(event) ? new Seal(event) : undefined;
  }

  verify(seal: Seal | undefined): void {
    if (!this.isOn || !seal?.isBroken) return;
    this.isOn = false;
    if (holdsAgent(seal.data, this.progress)) return;
    throw this.slip(
      'The reaction changed its event, which every agent shares, so each would see what earlier ones made of it. ' +
        'Work on a copy, as in `const own = copy(event)`. Keep what agents compete for in a store or a variable of setup.',
    );
  }
}

/** Shared data of this many values is hashed whenever the turn passes to or from its population. */
const SMALL = 64;
/** So is larger data, until this many values have been hashed, and one more for each reaction. */
const ALLOWANCE = 10_000_000;

/**
 * Watches what all members of a population were given the very same of. Others may change it, but they may not. One
 * seal is compared with the next, so no change goes unseen, however seldom the data is hashed.
 */
export class SharingGuard {
  private seal: Seal;
  private hashed = 0;
  /** Since the last seal, both members and others have had turns. */
  private isMixed = false;
  /** Others have changed the data, so it is hashed at every turn, whatever that costs. */
  private isChanging = false;

  private constructor(
    private readonly progress: Progress,
    private readonly shared: ReadonlyMap<unknown, string>,
    private readonly slip: (message: string) => Error,
  ) {
    this.seal = new Seal([...shared.keys()]);
  }

  /** Undefined if these agents share nothing. What only some share is taken to be meant, as a team's record is. */
  static over(
    agents: readonly object[],
    progress: Progress,
    slip: ((message: string) => Error) | undefined,
  ): SharingGuard | undefined {
    if (agents.length < 2) return undefined;
    const shared = objectsIn(agents[0]);
    for (const agent of agents.slice(1)) {
      const own = shared.size > 0 ? objectsIn(agent) : shared;
      for (const object of shared.keys()) if (!own.has(object)) shared.delete(object);
    }
    const outermost = new Map<unknown, string>();
    for (const [object, path] of shared) {
      const isInner = [...outermost.values()].some((outer) => path.startsWith(`${outer}.`));
      if (!isInner && !holdsAgent(object, progress)) outermost.set(object, path);
    }
    return outermost.size > 0 ? new SharingGuard(progress, outermost, slip ?? declaredHere()) : undefined;
  }

  /** The turn of the members, or else of all others, has ended. */
  endTurn(ofMembers: boolean): void {
    const isDue = this.isChanging || this.seal.size <= SMALL || this.hashed < ALLOWANCE + this.progress.reactions;
    if (isDue) this.verify(ofMembers);
    else this.isMixed = true;
  }

  verify(ofMembers: boolean): void {
    const { seal, isMixed } = this;
    this.seal = new Seal(seal.data);
    this.hashed += seal.size;
    this.isMixed = false;
    if (seal.matches(this.seal)) return;
    this.isChanging = true;
    if (!ofMembers && !isMixed) return;
    const names = [...this.shared.values()].map((path) => `\`${path}\``).join(' and ');
    throw this.slip(
      `Every agent was given the very same ${names}, and ${isMixed ? 'it has changed' : 'one has changed it'} for all. ` +
        'Give each its own, as in `copy(initial)`. If it is meant to be common, keep it in a variable of setup instead.',
    );
  }
}

/** Tells the guards of a world's populations whose code is running. */
export class Turns {
  private readonly guards = new Map<Actors | undefined, SharingGuard | undefined>();
  /** Undefined for the scenario's own code. */
  private holder: Actors | undefined = undefined;

  guard(crowd: Actors, guard: SharingGuard | undefined): void {
    this.guards.get(crowd)?.verify(crowd === this.holder);
    this.guards.set(crowd, guard);
  }

  /** Returns whose turn it was. */
  passTo(next: Actors | undefined): Actors | undefined {
    const { holder } = this;
    if (next === holder) return holder;
    this.holder = next;
    this.guards.get(holder)?.endTurn(true);
    this.guards.get(next)?.endTurn(false);
    return holder;
  }

  verify(): void {
    for (const [crowd, guard] of this.guards) guard?.verify(crowd === this.holder);
  }
}
