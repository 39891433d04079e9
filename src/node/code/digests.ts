import { sha256 } from '../../kernel/sha256.ts';
import { locatorOf, sourceOf } from '../../scenario/locator.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { setupText } from '../../scenario/scenario.ts';

export const hashOf = (data: unknown): string => sha256(JSON.stringify(data));

/** Stored sweeps hold this, so it must not change. What a program imported itself goes by the text of its setup. */
export function sourceDigest(scenario: Scenario): string {
  if (locatorOf(scenario)?.kind === 'built-in') return 'built-in';
  return sourceOf(scenario)?.digest ?? hashOf(setupText(scenario));
}
