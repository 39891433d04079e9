import { merge } from '../../sweep/merge.ts';
import { reportSweep } from '../output/sweep.ts';

export default async function mergeCommand(
  shards: string[],
  options: { out: string; json?: boolean },
): Promise<number> {
  await merge(shards, options.out);
  return reportSweep(options.out, options);
}
