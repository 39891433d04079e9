// A built-in scenario that a program imports for itself must be saved under its name too.
import './code/built-in-scenarios.ts';

export { loadLearner, loadScenario } from './code/scenarios.ts';
export { loadParams, readTable } from './inputs.ts';
export { readResult } from './results/read-result.ts';
export { provenanceOf, type SavedResult, writeResult } from './results/results.ts';
