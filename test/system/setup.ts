import { existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { ROOT } from '../folder.ts';
import { install, snapshot, succeed } from './install.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** A git repository of the package, built. */
    repository: string;
    /** The output of `npm pack`. */
    tarball: string;
    /** A project that has installed it. All system tests share it. */
    project: string;
  }
}

/** Packs and installs once. Tests reach the folders with `inject`. */
export default function setup({ provide }: TestProject) {
  // Debian installs scikit-learn for its own interpreter, which need not be the first on the PATH.
  if (existsSync('/usr/lib/python3/dist-packages/sklearn')) process.env.PERFORMATIVE_PYTHON ??= '/usr/bin/python3';
  const folder = mkdtempSync(join(tmpdir(), 'performative-system-'));
  const repository = snapshot(join(folder, 'repository'));
  symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction');
  const tarball = join(repository, succeed(repository, 'npm', 'pack', '--silent').trim());
  provide('tarball', tarball);
  provide('repository', repository);
  provide('project', install(join(folder, 'project'), tarball));
  return () => rmSync(folder, { recursive: true, force: true });
}
