import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Outside the project, of which the peers are no dependency: AgentScript is under the GPL. */
export const peersFolder = process.env.PERFORMATIVE_PEERS ?? join(homedir(), '.cache', 'performative-peers');
export const python = join(peersFolder, 'env', 'bin', 'python');

export function installPeers() {
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  if (!existsSync(python)) {
    const packages = ['python=3.12', 'mesa=3.3', 'simpy=4.1', 'numpy=2', 'networkx'];
    run('micromamba', 'create', '--yes', '--prefix', join(peersFolder, 'env'), '--channel', 'conda-forge', ...packages);
  }
  if (!existsSync(join(peersFolder, 'node_modules', 'agentscript'))) {
    run('npm', 'install', '--prefix', peersFolder, '--ignore-scripts', 'agentscript');
  }
}
