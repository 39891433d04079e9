import { isPlainObject } from '../kernel/copy.ts';
import { type Locator, locatorOf, type Source, setLocator } from '../scenario/locator.ts';
import { isScenario, type Scenario } from '../scenario/scenario.ts';
import { type Claim, isClaim } from './claim.ts';

export type Exports = Record<string, unknown>;

/**
 * The scenarios, claims and functions that a module exports, by themselves or inside arrays, plain objects and claims.
 * The default export comes first, and the order is the same in every thread.
 */
export function findExports(exports: Exports): object[] {
  const found = new Set<object>();
  const search = (value: unknown) => {
    if (Object(value) !== value || found.has(value as object)) return;
    found.add(value as object);
    if (Array.isArray(value) || isPlainObject(value)) Object.values(value).forEach(search);
  };
  [exports.default, ...Object.values(exports)].forEach(search);
  return [...found].filter((value) => isScenario(value) || isClaim(value) || typeof value === 'function');
}

/** The address of a scenario that the file at `path` exports. */
export const addressIn = (path: string, exports: Exports, scenario: Scenario): string =>
  scenario === exports.default ? path : `${path}#${scenario.name}`;

export interface FileContents {
  readonly items: readonly object[];
  readonly scenarios: readonly Scenario[];
  readonly claims: readonly Claim[];
}

/** Finds what a user's file exports, and gives each its locator. `path` is as typed; a browser has no `origin`. */
export function locateExports(path: string, exports: Exports, origin?: { file: string; source: Source }): FileContents {
  const items = findExports(exports);
  for (const [index, item] of items.entries()) {
    const isLearner = typeof item === 'function';
    // A file may pass on a built-in scenario, or a learner that was loaded from a file of its own.
    if (isLearner ? locatorOf(item) : locatorOf(item)?.kind === 'built-in') continue;
    const address = isScenario(item) ? addressIn(path, exports, item) : isLearner ? undefined : path;
    const locator: Locator = origin ? { kind: 'loaded', address, index, ...origin } : { kind: 'bundled', address };
    setLocator(item, locator);
  }
  return { items, scenarios: items.filter(isScenario), claims: items.filter(isClaim) };
}
