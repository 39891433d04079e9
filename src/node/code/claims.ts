import * as registry from '../../../scenarios/claims.ts';
import * as scenarios from '../../../scenarios/index.ts';
import type { Claim } from '../../claims/claim.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import { setLocator } from '../../scenario/locator.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import './built-in-scenarios.ts';
import { loadFile, loadScenario, parseAddress } from './scenarios.ts';

/** By the name of the scenario that they ship with. */
export const builtInClaims = new Map<string, readonly Claim[]>(
  Object.entries(registry).map(([key, claims]) => [
    (scenarios as Record<string, unknown> as Record<string, Scenario>)[key].name,
    claims,
  ]),
);

for (const [address, claims] of builtInClaims) {
  for (const claim of claims) setLocator(claim, { kind: 'built-in', address });
}

/** The claims of a built-in scenario, those that a file exports (alone or in lists), or else every built-in one. */
export async function loadClaims(address?: string): Promise<readonly Claim[]> {
  if (address === undefined) return [...builtInClaims.values()].flat();
  const { file, name } = parseAddress(address);
  const claims =
    file === undefined ? builtInClaims.get((await loadScenario(address)).name) : await claimsIn(file, name);
  if (claims?.length) return claims;
  throw new InputError(
    `${address} has no claims. Export some from a file, as in \`export const claims = [claim({ … })]\`.`,
  );
}

async function claimsIn(file: string, scenarioName?: string): Promise<Claim[]> {
  const { claims } = await loadFile(file);
  return claims.filter(({ scenario }) => scenarioName === undefined || scenario.name === scenarioName);
}

/** The claim of just this name, or else those whose names hold the text. */
export function claimsNamed(claims: readonly Claim[], text = ''): readonly Claim[] {
  const exact = claims.filter(({ name }) => name === text);
  const found = exact.length > 0 ? exact : claims.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  if (found.length > 0) return found;
  throw new InputError(
    unknownName(
      'claim',
      text,
      claims.map(({ name }) => name),
    ),
  );
}
