// What each learner and each kind of loss costs, in CPU time of whole runs. ONLY=lazy runs the rows that hold that text.
import { execFileSync } from 'node:child_process';
import { inProject } from './command.js';
import { LEARNERS, LOSSES, SIZES } from './learning-workloads.js';
import { printHeader } from './measure.js';

const only = new RegExp(process.env.ONLY ?? '');
const script = inProject('test/bench/learning-workloads.js');

for (const [title, rows] of [
  ['Learner ÷ `retrain`', LEARNERS],
  ['Bare loss ÷ library loss', LOSSES],
]) {
  printHeader([
    title,
    ...SIZES.map(({ features, people }) => `${features} features, ${people.toLocaleString('en')} a round`),
  ]);
  for (const name of Object.keys(rows).filter((row) => only.test(row))) {
    // A new process for each, since code that has seen many losses and learners is compiled differently.
    execFileSync(process.execPath, [script, name], { stdio: 'inherit' });
  }
}
