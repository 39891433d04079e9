// Importing this loads every built-in scenario and marks it as one, for programs that import them for themselves.
// Commands and threads ask the catalogue, and load only the one that they need.
import * as exported from '../../../scenarios/index.ts';
import { setLocator } from '../../scenario/locator.ts';
import { isScenario } from '../../scenario/scenario.ts';

for (const scenario of Object.values<unknown>(exported).filter(isScenario)) {
  setLocator(scenario, { kind: 'built-in', address: scenario.name });
}
