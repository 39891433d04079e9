import type { Claim } from '../../claims/claim.ts';
import { type Exports, locateExports } from '../../claims/exports.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import { setLocator } from '../../scenario/locator.ts';
import { isScenario, type Scenario } from '../../scenario/scenario.ts';

export interface Entry {
  /** What the page's URL calls it: its name, numbered if another has the same. */
  readonly id: string;
  readonly scenario: Scenario;
  readonly claims: readonly Claim[];
}

const entries = new Map<string, Entry>();

function add(scenario: Scenario, claims: readonly Claim[]): void {
  let id = scenario.name;
  for (let copy = 2; entries.has(id); copy++) id = `${scenario.name} ${copy}`;
  entries.set(id, { id, scenario, claims });
}

/** `claims` holds each scenario's claims under the name that it has in `scenarios`. */
export function addBuiltIn(scenarios: Exports, claims: Record<string, readonly Claim[]>): void {
  for (const [key, scenario] of Object.entries(scenarios)) {
    if (!isScenario(scenario)) continue;
    const own = claims[key] ?? [];
    for (const item of [scenario, ...own]) setLocator(item, { kind: 'built-in', address: scenario.name });
    add(scenario, own);
  }
}

/** The scenarios that a user's file exports. The default export comes first. */
export function addFile(path: string, exports: Exports): void {
  const { scenarios, claims } = locateExports(path, exports);
  if (scenarios.length === 0) {
    throw new InputError(`${path} exports no scenario. Write \`export default scenario({ … })\`.`);
  }
  for (const scenario of scenarios) {
    const own = claims.filter((claim) => claim.scenario === scenario);
    add(scenario, own);
  }
}

export function entryOf(id = ''): Entry {
  const entry = entries.get(id);
  if (entry) return entry;
  throw new InputError(unknownName('scenario', id, entries.keys()));
}

export const idOf = (scenario: Scenario): string | undefined =>
  [...entries.values()].find((entry) => entry.scenario === scenario)?.id;

/** What the gallery shows. */
export const list = () => [...entries.values()].map(({ id, scenario }) => ({ id, about: scenario.about }));
