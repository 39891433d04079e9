import type { Observable } from 'rxjs';

/** What is broken in every platform: nothing is learnt, or agents are shown the starting model whatever is deployed. */
export type ModelFault = 'frozen' | 'unseen';

/** One behaviour, as it is declared. Like an activity's, the `label` completes "voters …". */
export interface Declaration {
  readonly population: string;
  readonly label: string;
}

export type Reaction<Args extends unknown[], Reply> = (...args: Args) => Reply;

/**
 * The hook for mutation testing. It sees each behaviour as it is declared, and returns what to run instead.
 * An ordinary world has none.
 */
export interface Tamperer {
  readonly modelFault: ModelFault | undefined;
  on<Event, Args extends unknown[]>(
    declaration: Declaration,
    stream: Observable<Event>,
    react: Reaction<Args, unknown>,
  ): [Observable<Event>, Reaction<Args, unknown>];
  /** For a clock or an inbox. One that is switched off does nothing, and replies undefined. */
  reaction<Args extends unknown[], Reply>(
    declaration: Declaration,
    react: Reaction<Args, Reply>,
  ): { react: Reaction<Args, Reply>; isOff: boolean };
  pipeline<Args extends unknown[]>(
    declaration: Declaration,
    pipeline: Reaction<Args, Observable<unknown>>,
  ): Reaction<Args, Observable<unknown>>;
}
