import * as z from 'zod';
import { hashOf } from '../../node/code/digests.ts';
import { versions } from '../../node/package.ts';
import { byName, stored } from '../../node/schemas.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { ScenarioReference } from '../references.ts';

/** Sweeps of different scenarios can share a Redis. */
export const queueName = ({ name }: Scenario): string => `performative-${hashOf(name).slice(0, 16)}`;

/** What a sweep and a worker must have in common to get the same results. */
export const makeOf = (scenario: ScenarioReference) => ({
  source: 'builtIn' in scenario ? 'built-in' : `${scenario.digest}#${scenario.index}`,
  ...versions,
});

const place = { file: z.string(), digest: z.string() };
const file = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('table'), ...place }),
  z.object({
    kind: z.literal('learner'),
    ...place,
    index: z.int(),
    address: z.string().optional(),
    software: z.string().optional(),
  }),
]);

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
