import { createHash } from 'node:crypto';
import type { Scenario } from '../../scenario/scenario.ts';
import { setupText } from '../../scenario/scenario.ts';
import { builtInScenarios } from './built-in-scenarios.ts';
import { sourceOf } from './scenarios.ts';

export const hashOf = (data: unknown): string => createHash('sha256').update(JSON.stringify(data)).digest('hex');

export function sourceDigest(scenario: Scenario): string {
  if (builtInScenarios.includes(scenario)) return 'built-in';
  return sourceOf(scenario)?.digest ?? hashOf(setupText(scenario));
}
