import { type Claim, isClaim } from '../../claims/claim.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import { setAddress } from '../../scenario/address.ts';
import { isScenario, type Scenario } from '../../scenario/scenario.ts';

export interface Entry {
  /** What an address calls it. */
  readonly id: string;
  readonly scenario: Scenario;
  readonly claims: readonly Claim[];
  /** For a variant that was made for a claim, the scenario that it ships with. */
  readonly parent?: string;
}

type Exports = Record<string, unknown>;

const entries = new Map<string, Entry>();

const itemsOf = (exports: Exports) => [...new Set(Object.values(exports).flat(Infinity))];

/** `address` is how the command line reaches the scenario. */
function add(name: string, address: string, entry: Omit<Entry, 'id'>): void {
  if (idOf(entry.scenario) !== undefined) return;
  setAddress(entry.scenario, address);
  let id = name;
  for (let copy = 2; entries.has(id); copy++) id = `${name} ${copy}`;
  entries.set(id, { id, ...entry });
}

/** `claims` holds each scenario's claims under the name that it has in `scenarios`. */
export function addBuiltIn(scenarios: Exports, claims: Record<string, readonly Claim[]>): void {
  for (const [key, scenario] of Object.entries(scenarios)) {
    if (isScenario(scenario)) add(scenario.name, scenario.name, { scenario, claims: claims[key] ?? [] });
  }
  for (const { id, claims: own } of [...entries.values()]) {
    for (const claim of own) {
      setAddress(claim, id);
      const address = `${id}/${claim.scenario.name}`;
      add(address, address, { scenario: claim.scenario, claims: own, parent: id });
    }
  }
}

/** The scenarios that a user's file exports, alone, in lists or in claims. The default export comes first. */
export function addFile(path: string, exports: Exports): void {
  const claims = itemsOf(exports).filter(isClaim);
  for (const claim of claims) setAddress(claim, path);
  const scenarios = [exports.default, ...itemsOf(exports), ...claims.map(({ scenario }) => scenario)].filter(
    isScenario,
  );
  if (scenarios.length === 0) {
    throw new InputError(`${path} exports no scenario. Write \`export default scenario({ … })\`.`);
  }
  for (const scenario of scenarios) {
    const address = scenario === exports.default ? path : `${path}#${scenario.name}`;
    add(scenario.name, address, { scenario, claims: claims.filter((claim) => claim.scenario === scenario) });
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
export const list = () =>
  [...entries.values()].filter(({ parent }) => !parent).map(({ id, scenario }) => ({ id, about: scenario.about }));
