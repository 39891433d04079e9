// A container may use only a share of its host's cores. Node 20 does not know that, and later versions miss a share of
// less than one core. A thread for each of the host's cores would exhaust the container's memory.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

/** Empty where the system has no such file. */
function read(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8');
  } catch {
    return '';
  }
}

/** In cores, by version 2 of Linux's control groups or by version 1. They write "max" and -1 for no limit. */
function quotaOf(group: string): number {
  const text = read(group, 'cpu.max') || `${read(group, 'cpu.cfs_quota_us')} ${read(group, 'cpu.cfs_period_us')}`;
  const [quota, period] = text.split(' ').map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/** The tightest quota of this process's control groups and of those above them, in cores. */
export function cpuQuota(root = '/'): number {
  const memberships = read(root, 'proc/self/cgroup').matchAll(/^\d+:(|(?:\w+,)*cpu(?:,\w+)*):(.*)$/gm);
  const groups = [...memberships].flatMap(([, controllers, path]) =>
    path.split('/').map((_, at, names) => join(root, 'sys/fs/cgroup', controllers, ...names.slice(0, at + 1))),
  );
  return Math.min(...groups.map(quotaOf));
}

export const usableCores = (): number => Math.min(availableParallelism(), Math.ceil(cpuQuota()));
