// A locator says where a scenario, claim or learner lives: the address that a command takes and, for a user's code,
// the file from which another thread can load it. Whoever loads a file sets the locators of its exports; until then,
// a scenario's locator names the file that defined it.

/** The files that a user wrote, as opposed to the packages that they import. */
export interface Source {
  /** Absolute paths. */
  readonly files: readonly string[];
  /** A hash of their contents, the same in any folder. */
  readonly digest: string;
  /** For a learner in another language: the versions of its interpreter and packages. */
  readonly software?: string;
}

export type Locator =
  | { readonly kind: 'built-in'; readonly address: string }
  /** Part of the explorer's script, where there are no files. */
  | { readonly kind: 'bundled'; readonly address?: string }
  /** Item `index` of `findExports` for an absolute `file`. A learner has an address only as the default export. */
  | {
      readonly kind: 'loaded';
      readonly address?: string;
      readonly file: string;
      readonly index: number;
      readonly source: Source;
    }
  /** Made by the program's own imports, at `time` on the clock of `Date.now`. */
  | { readonly kind: 'imported'; readonly address: string; readonly file: string; readonly time: number };

// Not a field, because a learner is the user's own function and claims are copied by spreading.
const locators = new WeakMap<object, Locator>();

export const locatorOf = (target: object): Locator | undefined => locators.get(target);

export function setLocator(target: object, locator: Locator): void {
  locators.set(target, locator);
}

/** A built-in name, `FILE` or `FILE#NAME`. */
export const addressOf = (target: object): string | undefined => locatorOf(target)?.address;

/** The user's files behind a scenario or learner that was loaded by its address. */
export function sourceOf(target: object): Source | undefined {
  const locator = locatorOf(target);
  return locator?.kind === 'loaded' && locator.address !== undefined ? locator.source : undefined;
}
