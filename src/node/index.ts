// A built-in scenario that a program imports for itself must be saved under its name too.
import './built-in-scenarios.ts';

export { loadParams, readTable } from './inputs.ts';
export { readResult } from './read-result.ts';
export { provenanceOf, type SavedResult, writeResult } from './results.ts';
export { loadScenario } from './scenarios.ts';
