import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../folder.ts';

/** The built command: `npm test` builds it first. */
export const MAIN = join(ROOT, 'dist/src/cli/main.js');

/** As in a user's shell, where npm has set nothing. */
export const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)/.test(name)));

export function execute(program: string, args: string[], cwd: string) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    // The test runner's own backstop cannot interrupt a synchronous call.
    timeout: 300_000,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Runs the command. A string of arguments is split at spaces. */
export const performative = (args: string | string[], cwd = ROOT) =>
  execute(process.execPath, [MAIN, ...(typeof args === 'string' ? args.split(' ') : args)], cwd);
