export { loadParams, readTable } from './inputs.ts';
export { readResult } from './read-result.ts';
export { provenanceOf, type SavedResult, writeResult } from './results.ts';
export { loadScenario } from './scenarios.ts';
