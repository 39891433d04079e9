export { loadParams, readTable } from './inputs.ts';
export { provenanceOf, type SavedResult, writeResult } from './results.ts';
export { loadScenario } from './scenarios.ts';
