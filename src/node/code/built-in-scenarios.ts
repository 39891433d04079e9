import * as exported from '../../../scenarios/index.ts';
import { setLocator } from '../../scenario/locator.ts';
import { isScenario, type Scenario } from '../../scenario/scenario.ts';

/** All of them, loaded. Whoever needs only one, or only their names, asks the catalogue. */
export const builtInScenarios: readonly Scenario[] = Object.values<unknown>(exported).filter(isScenario);

for (const scenario of builtInScenarios) setLocator(scenario, { kind: 'built-in', address: scenario.name });
