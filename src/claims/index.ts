export { type CheckOptions, check, quick } from './check.ts';
export { type Bench, type Claim, claim, control } from './claim.ts';
export { atLeast, atMost, type Expectation, inside, near } from './expectation.ts';
export { explain } from './explain.ts';
export type { Verdict } from './judge.ts';
export { across, between, oneOf } from './ranges.ts';
export type { Report } from './report.ts';
