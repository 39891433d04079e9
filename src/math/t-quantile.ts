import quantile from '@stdlib/stats-base-dists-t-quantile';

/** The quantile of Student's t distribution. */
export const tQuantile: (probability: number, degreesOfFreedom: number) => number = quantile;
