import { extname } from 'node:path';
import { ownFile } from '../package.ts';

interface Interpreter {
  /** The environment variable that chooses another program. */
  readonly variable: string;
  readonly program: string;
  /** What comes before the learner's file. Without a server of ours, that file speaks the exchange itself. */
  readonly flags: readonly string[];
}

const INTERPRETERS: Record<string, Interpreter | undefined> = {
  '.py': {
    variable: 'PERFORMATIVE_PYTHON',
    program: process.platform === 'win32' ? 'python' : 'python3',
    flags: ['-B', '-u', ownFile('src/node/learners/python/serve.py')],
  },
  '.r': { variable: 'PERFORMATIVE_R', program: 'Rscript', flags: [] },
  '.jl': { variable: 'PERFORMATIVE_JULIA', program: 'julia', flags: [] },
};

/** Undefined unless the file is a learner in another language. */
export function interpreterOf(path: string): Interpreter | undefined {
  const usual = INTERPRETERS[extname(path).toLowerCase()];
  return usual && { ...usual, program: process.env[usual.variable] || usual.program };
}

/** Results must depend neither on the order of a Python set nor on the number of cores, which runs already share. */
export const environment = (): NodeJS.ProcessEnv => ({ OMP_NUM_THREADS: '1', ...process.env, PYTHONHASHSEED: '0' });
