import { InputError } from '../kernel/errors.ts';
import { fillFolder, openSweep, type RunCounts } from './folder.ts';
import { differences, readManifest, WHOLE } from './manifest.ts';

/** Gathers shards into `out`, which then holds the whole sweep, or one that `sweep` can finish. They are only read. */
export async function merge(shards: readonly string[], out: string): Promise<RunCounts> {
  if (shards.length === 0) throw new InputError('Name the folders to merge.');
  const first = await readManifest(shards[0]);
  for (const shard of shards) {
    const manifest = await readManifest(shard);
    const changes = differences(first, manifest);
    for (const name of ['performative', 'node'] as const) {
      const [one, other] = [first.versions[name], manifest.versions[name]];
      if (one !== other) changes.push(`they were made with versions ${one} and ${other} of ${name}`);
    }
    if (changes.length > 0) {
      throw new InputError(`${shards[0]} and ${shard} are not shards of one sweep: ${changes.join('; ')}.`);
    }
  }
  return fillFolder(out, { ...first, shard: WHOLE }, async ({ journal, add }) => {
    for (const path of shards) {
      const shard = await openSweep(path);
      try {
        for (const row of shard.rows()) {
          const held = journal.get(row.run);
          if (held?.status === 'ok' && row.status === 'ok' && held.digest !== row.digest) {
            throw new InputError(`Run ${row.run} has another digest in ${path}. Check it with \`performative run\`.`);
          }
          if (!held || (held.status === 'failed' && row.status === 'ok')) await add(row);
        }
      } finally {
        shard.close();
      }
    }
  });
}
