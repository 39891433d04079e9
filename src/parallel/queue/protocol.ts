import { z } from 'zod';
import { hashOf, sourceDigest } from '../../node/code/digests.ts';
import { versions } from '../../node/package.ts';
import { byName, stored } from '../../node/schemas.ts';
import type { Scenario } from '../../scenario/scenario.ts';

/** Sweeps of different scenarios can share a Redis. */
export const queueName = ({ name }: Scenario): string => `performative-${hashOf(name).slice(0, 16)}`;

/** What a sweep and a worker must have in common to get the same results. */
export const makeOf = (scenario: Scenario) => ({ source: sourceDigest(scenario), ...versions });

const file = z.object({ kind: z.enum(['table', 'learner']), path: z.string(), digest: z.string() });

/** A job holds parameters and hashes, never code or data. */
export const jobSchema = z.object({
  make: z.object({ source: z.string(), performative: z.string(), node: z.string() }),
  order: z.object({
    params: z.object({ values: byName(stored.optional()), files: byName(file) }),
    seed: z.number(),
    until: z.number(),
    series: z.boolean(),
  }),
  limits: z.object({ seconds: z.number(), megabytes: z.number() }),
});
