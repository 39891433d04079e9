import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../cli/performative.ts';
import { ROOT } from '../folder.ts';

/** Runs a program that must succeed, and returns what it printed. */
export function succeed(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = execute(program, args, cwd);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** A repository of the working tree as it is, so that uncommitted changes are tested too. */
export function snapshot(folder: string) {
  const files = succeed(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(folder, file));
  succeed(folder, 'git', 'init');
  succeed(folder, 'git', 'add', '.');
  succeed(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Snapshot',
  );
  return folder;
}

/** Makes an empty project and installs into it, from npm's cache where it can. */
export function install(folder: string, ...packages: string[]) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  succeed(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
  return folder;
}

/** Runs the command that is installed in `folder`, which must succeed. */
export const installed = (folder: string, ...args: string[]) =>
  succeed(folder, join(folder, 'node_modules/.bin/performative'), ...args);

export const STRICT = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext'];

/** Type-checks files under `strict`, the package's own declarations included. Returns the compiler's complaints. */
export function typeErrors(folder: string, ...files: string[]) {
  const { stdout, stderr } = execute(
    join(ROOT, 'node_modules/.bin/tsc'),
    [...STRICT, '--target', 'es2022', ...files],
    folder,
  );
  return stdout + stderr;
}
