import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { median } from './measure.js';

export const inProject = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

export const command = inProject('dist/src/cli/main.js');

/** The median time that Node takes with these arguments, from start to exit. */
export function wallSeconds(...args) {
  const once = () => {
    const before = performance.now();
    execFileSync(process.execPath, args);
    return (performance.now() - before) / 1000;
  };
  return median(Array.from({ length: 9 }, once));
}
