// stdlib spreads this one function over 400 files, which would take a fifth of every command's and every thread's
// start-up to load. So the build bundles them into this module, and nothing else imports the package.
import quantile from '@stdlib/stats-base-dists-t-quantile';

/** The quantile of Student's t distribution. */
export const tQuantile: (probability: number, degreesOfFreedom: number) => number = quantile;
