import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { InputError } from '../kernel/errors.ts';
import { hashOf, sourceDigest } from '../node/code/digests.ts';
import { readInput } from '../node/files.ts';
import { sourceOfValue } from '../node/inputs.ts';
import { versions } from '../node/package.ts';
import { byName, parseJson, stored } from '../node/schemas.ts';
import { toStored } from '../scenario/resolve.ts';
import type { Design } from './design.ts';
import { samplings } from './sampling.ts';

export const MANIFEST = 'sweep.json';

const whole = z.int().min(1);
/** A table or learner is identified by the hash of its contents, not by its path. */
const value = z.union([stored, z.object({ digest: z.string() })]);
const axis = z.union([
  z.object({ name: z.string(), values: z.array(value) }),
  z.object({ name: z.string(), low: z.number(), high: z.number(), log: z.boolean().optional() }),
  /** A column of a table of points is identified by the hash of its values. */
  z.object({ name: z.string(), digest: z.string() }),
]);

const manifestSchema = z.object({
  format: z.literal(1, 'this version of performative reads format 1'),
  /** Two sweeps are the same if these are equal. Nothing in it depends on the machine. */
  identity: z.object({
    scenario: z.string(),
    source: z.string(),
    params: byName(value),
    vary: z.array(axis),
    samples: whole,
    /** Absent for independent draws. */
    design: z.enum(samplings).optional(),
    replicates: whole,
    seed: z.number(),
    until: z.number(),
    series: z.boolean(),
  }),
  points: whole,
  shard: z.object({ index: whole, count: whole }),
  /** The versions that began the sweep. Others may resume it, if they reproduce its runs. */
  versions: z.object({ performative: z.string(), node: z.string() }),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Shard = Manifest['shard'];

export const WHOLE: Shard = { index: 1, count: 1 };

function identify(param: unknown) {
  const digest = sourceOfValue(param)?.digest ?? (typeof param === 'function' ? hashOf(String(param)) : undefined);
  return digest ? { digest } : toStored(param);
}

export function manifestOf(design: Design, series: boolean, shard: Shard): Manifest {
  const { scenario, fixed, axes, sampling, samples, replicates, seed, until, points } = design;
  // Defaults are left out, so that a later version may add parameters.
  const params = Object.entries(fixed).filter(([name, set]) => !isDeepStrictEqual(set, scenario.params[name]?.default));
  const identity = {
    scenario: scenario.name,
    source: sourceDigest(scenario),
    params: Object.fromEntries(params.map(([name, set]) => [name, identify(set)])),
    vary: axes.map((one) => {
      if ('cells' in one) return { name: one.name, digest: hashOf(JSON.stringify(one.cells.map(identify))) };
      return 'values' in one ? { ...one, values: one.values.map(identify) } : one;
    }),
    ...(sampling !== 'random' && { design: sampling }),
    ...{ samples, replicates, seed, until, series },
  };
  return manifestSchema.parse({ format: 1, identity, points, shard, versions });
}

export async function readManifest(folder: string): Promise<Manifest> {
  const path = join(folder, MANIFEST);
  if (!existsSync(path)) throw new InputError(`${folder} holds no sweep: it has no ${MANIFEST}.`);
  const text = String(await readInput(path));
  return parseJson(text, manifestSchema, `${path} does not describe a sweep`, 'Choose another folder.');
}

/** A phrase for each way in which two sweeps differ. Shards of one sweep have none. */
export function differences({ identity: then }: Manifest, { identity: now }: Manifest): string[] {
  const differ = (a: unknown, b: unknown) => !isDeepStrictEqual(a, b);
  const show = (one: unknown) => (one === undefined ? 'the default' : String(one));
  const change = (name: string, a: unknown, b: unknown) => {
    if (!differ(a, b)) return [];
    const isFile = [a, b].some((one) => one instanceof Object && 'digest' in one);
    return [isFile ? `the file given as ${name} differs` : `${name} was ${show(a)} and is now ${show(b)}`];
  };
  if (then.scenario !== now.scenario) return change('the scenario', then.scenario, now.scenario);
  const varied = (axes: typeof then.vary) => axes.map(({ name }) => name).join(', ') || 'nothing';
  const otherAxes = change('what is varied', varied(then.vary), varied(now.vary));
  return [
    ...(then.source === now.source ? [] : ["the scenario's source differs"]),
    ...Object.keys({ ...then.params, ...now.params }).flatMap((name) =>
      change(name, then.params[name], now.params[name]),
    ),
    ...(otherAxes.length > 0
      ? otherAxes
      : then.vary.filter((one, at) => differ(one, now.vary[at])).map(({ name }) => `the values of ${name} differ`)),
    ...(['design', 'samples', 'replicates', 'seed', 'until', 'series'] as const).flatMap((name) =>
      change(`--${name}`, then[name], now[name]),
    ),
  ];
}

/** Runs are numbered as the table lists them: by point, then by replicate. */
export const runCount = ({ points, identity }: Manifest): number => points * identity.replicates;

/** This shard's runs in the order to do them: every point gets its first replicate before any gets its second. */
export function* runsOf({ points, identity: { replicates }, shard }: Manifest): Generator<number> {
  for (let replicate = 0; replicate < replicates; replicate++) {
    for (let run = replicate; run < points * replicates; run += replicates) {
      if (run % shard.count === shard.index - 1) yield run;
    }
  }
}

export function parseShard(text: string): Shard {
  const [, index, count] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && Number.isSafeInteger(count)) return { index, count };
  throw new InputError(`--shard takes i/n, with i from 1 to n, as in 2/8, but got "${text}".`);
}
