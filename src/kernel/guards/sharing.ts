import type { Actors } from '../activity.ts';
import { declaredHere, objectsIn, type Seal, Sealer } from './shared-data.ts';

type Progress = { readonly reactions: number; readonly crowds: readonly Actors[] };

/** Changing an agent is what reactions are for, wherever it is reached from. */
const holdsAgent = (data: unknown, { crowds }: Progress): boolean => {
  const objects = objectsIn(data);
  return crowds.some(({ agents }) => agents.some((agent) => objects.has(agent)));
};

/** Watches the events of one reaction, which all who react share. */
export class EventGuard {
  private readonly slip = declaredHere();
  private sealer: Sealer | undefined;

  constructor(private readonly progress: Progress) {
    this.sealer = new Sealer(progress);
  }

  seal(event: unknown): Seal | undefined {
    return this.sealer?.seal(event);
  }

  verify(seal: Seal | undefined): void {
    if (!this.sealer || !seal?.isBroken) return;
    this.sealer = undefined;
    if (holdsAgent(seal.data, this.progress)) return;
    throw this.slip(
      'The reaction changed its event, which every agent shares, so each would see what earlier ones made of it. ' +
        'Work on a copy, as in `const own = copy(event)`. Keep what agents compete for in a store or a variable of setup.',
    );
  }
}

/** Watches what all members of a population were given the very same of, while they act. */
export class SharingGuard {
  private readonly sealer: Sealer;

  private constructor(
    progress: Progress,
    private readonly shared: ReadonlyMap<unknown, string>,
    private readonly slip: (message: string) => Error,
  ) {
    this.sealer = new Sealer(progress);
  }

  /** Undefined if these agents share nothing. What only some share is taken to be meant, as a team's record is. */
  static over(
    agents: readonly object[],
    progress: Progress,
    slip: (message: string) => Error,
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
    return outermost.size > 0 ? new SharingGuard(progress, outermost, slip) : undefined;
  }

  watch<Outcome>(work: () => Outcome): Outcome {
    const seal = this.sealer.isDue ? this.sealer.seal([...this.shared.keys()]) : undefined;
    const outcome = work();
    if (!seal?.isBroken) return outcome;
    throw this.slip(
      `Every agent was given the very same ${[...this.shared.values()].map((path) => `\`${path}\``).join(' and ')}, and one has changed it for all. ` +
        'Give each its own, as in `copy(initial)`. If it is meant to be common, keep it in a variable of setup instead.',
    );
  }
}
