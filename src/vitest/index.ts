import { expect } from 'vitest';
import { type CheckOptions, type Claim, check, explain } from '../claims/index.ts';

declare module 'vitest' {
  // vitest 4 and 5 give it different type parameters. A declaration with none merges with both.
  interface Matchers {
    /** Checks a claim, and passes if it holds; or, if it is marked `expected: 'refuted'`, if it is refuted. */
    toPassCheck(options?: CheckOptions): Promise<void>;
  }
}

expect.extend({
  async toPassCheck(claim: Claim, options?: CheckOptions) {
    const report = await check(claim, options);
    // An inconclusive check shows nothing either way, so it fails under `.not` too.
    const pass = report.verdict === 'inconclusive' ? Boolean(this.isNot) : report.passed;
    return { pass, message: () => explain(report) };
  },
});
