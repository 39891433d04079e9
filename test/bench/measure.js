import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** What a script of this folder prints as JSON, in a new process. */
export function figuresOf(program, file, ...args) {
  const script = fileURLToPath(new URL(file, import.meta.url));
  return JSON.parse(execFileSync(program, [script, ...args.map(String)], { encoding: 'utf8' }));
}

/** `{ answer, events, seconds }` of the last of some runs in a new process, with `firstSeconds` and peak `megabytes`. */
export const measure = (contender, workload, agents, repeats = 1) =>
  figuresOf(process.execPath, 'contender.js', contender, workload, agents, repeats);

/** The `outcome` of `work`, and its CPU time over all threads. */
export function cpuTimed(work) {
  const before = process.cpuUsage();
  const outcome = work();
  const { user, system } = process.cpuUsage(before);
  return { outcome, seconds: (user + system) / 1e6 };
}

export const nanosecondsEach = ({ seconds, events }) => (1e9 * seconds) / events;

/** Prints a figure beside its target. A miss makes the benchmark exit with status 1. */
export function report(text, isMet) {
  console.log(`${isMet ? 'met   ' : 'MISSED'}  ${text}`);
  if (!isMet) process.exitCode = 1;
}

/** Contenders draw different numbers, so they agree only within sampling error, which is below 0.003 here. */
export function assertSameAnswer(workload, rival, ours, theirs) {
  if (Math.abs(ours.answer - theirs.answer) < 0.02) return;
  throw new Error(`${workload}: the scenario ends at ${ours.answer}, but ${rival} at ${theirs.answer}.`);
}

export const cpuSeconds = (work) => cpuTimed(work).seconds;

export const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** Begins a Markdown table. */
export function printHeader(cells) {
  console.log();
  printRow(cells);
  console.log(`|${'---|'.repeat(cells.length)}`);
}
