import { expect, test } from 'vitest';
import { cpuQuota } from '../../src/parallel/cores.ts';
import { folderWith } from '../folder.ts';

const version1 = (quota: number) => ({
  'cpu,cpuacct/cpu.cfs_quota_us': `${quota}\n`,
  'cpu,cpuacct/cpu.cfs_period_us': '100000\n',
});

test.each([
  ['a container', '0::/', { 'cpu.max': '250000 100000\n' }, 2.5],
  ['less than a core', '0::/', { 'cpu.max': '25000 100000\n' }, 0.25],
  ['no limit', '0::/', { 'cpu.max': 'max 100000\n' }, Infinity],
  ['a limit further up', '0::/job/step', { 'job/cpu.max': '4 1\n', 'job/step/cpu.max': 'max 1\n' }, 4],
  ['version 1, mounted at its own group', '3:cpuset:/\n2:cpu,cpuacct:/docker/abc', version1(300_000), 3],
  ['version 1, with no limit', '2:cpu,cpuacct:/', version1(-1), Infinity],
])('the quota of processor time: %s', (_, membership, files, cores) => {
  const groups = Object.entries(files).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
  expect(cpuQuota(folderWith({ 'proc/self/cgroup': `${membership}\n`, ...Object.fromEntries(groups) }))).toBe(cores);
});

test('a system without control groups has no quota', () => {
  expect(cpuQuota(folderWith())).toBe(Infinity);
});
