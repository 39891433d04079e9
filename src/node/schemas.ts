import * as z from 'zod';
import { InputError, messageOf } from '../kernel/errors.ts';
import { checkShape } from '../scenario/interventions.ts';

export const byName = <Item extends z.ZodType>(item: Item) => z.record(z.string(), item);

const number = z.union([z.number(), z.enum(['NaN', 'Infinity', '-Infinity']).transform(Number)]);
const recorded = z.union([number, z.array(number)]);
export const stored = z.union([
  z.number(),
  z.boolean(),
  z.string(),
  z.null(),
  z.array(z.union([z.number(), z.string()])),
]);

export const savedResultSchema = z.looseObject({
  format: z.literal(1, 'this version of performative reads format 1'),
  scenario: z.string(),
  params: byName(stored),
  seed: z.number(),
  until: z.number(),
  interventions: z.array(z.unknown().transform(checkShape)).optional(),
  digest: z.string(),
  series: byName(
    z.object({ times: z.array(z.number()), values: z.array(recorded), labels: z.array(z.string()).optional() }),
  ),
  summary: byName(recorded),
  stats: z.object({ reactions: z.number(), cpuSeconds: z.number() }),
  provenance: z
    .object({
      address: z.string(),
      directory: z.string().optional(),
      digests: z.object({ source: z.string().optional(), params: byName(z.string()) }),
      versions: z.object({ performative: z.string(), node: z.string() }),
      software: byName(z.string()).optional(),
    })
    .optional(),
});

const { format, scenario, params, provenance, digest, summary, series } = savedResultSchema.shape;

export const savedCalibrationSchema = z.object({
  format,
  scenario,
  params,
  draws: z.array(byName(z.number())),
  provenance: provenance.unwrap(),
});

/** What became of one run of a sweep. */
export const outcomeSchema = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('ok'),
    digest,
    summary,
    stopped: byName(z.number()).optional(),
    series: series.optional(),
  }),
  z.object({ status: z.literal('failed'), error: z.string() }),
]);

/** Refuses anything but JSON of the given shape with "COMPLAINT (the first fault). REMEDY". */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>, complaint: string, remedy: string): Value {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [{ path: [], message: messageOf(error) }];
    const place = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
    throw new InputError(`${complaint} (${place}${issue.message}). ${remedy}`);
  }
}

/** The values of a claim's ranges, by name. */
export const caseSchema = z.record(z.string(), z.unknown());
