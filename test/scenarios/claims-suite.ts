import { quick } from 'performative/claims';
import 'performative/vitest';
import { describe, expect, test } from 'vitest';
import { builtInClaims } from '../../src/node/code/claims.ts';

/** Tests every other built-in claim. vitest gives each file one core, so two files share them out. */
export function testHalfOfTheClaims(half: 0 | 1) {
  for (const [scenario, claims] of builtInClaims) {
    const share = claims.filter((_, index) => index % 2 === half);
    if (share.length === 0) continue;
    describe(scenario, () => {
      for (const claim of share) test(claim.name, () => expect(claim).toPassCheck({ ...quick, rarest: 0.2 }));
    });
  }
}
