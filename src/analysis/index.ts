export { type Estimate, estimate } from './statistics.ts';
