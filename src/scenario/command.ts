import { nodeProcess } from '../kernel/node-process.ts';
import type { Intervention } from './interventions.ts';
import { addressOf } from './locator.ts';
import { resolveParams, toStored } from './resolve.ts';
import type { Scenario } from './scenario.ts';

interface RunInputs {
  params?: Record<string, unknown>;
  seed: number;
  until?: number;
  interventions?: readonly Intervention[];
}

const posixWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * cmd.exe has no single quotes. A quote is doubled, since after `\"` it would take `&` for an operator, and `%` can be
 * escaped only outside quotes. The program then halves the backslashes that come before a quote.
 */
function windowsWord(text: string): string {
  if (/^[\w+=:./\\-]+$/.test(text)) return text;
  const escaped = text.replace(/\\+(?=["%]|$)/g, '$&$&').replaceAll('"', '""');
  return `"${escaped.replaceAll('%', '"^%"')}"`;
}

const isWindows = () => (nodeProcess ?? globalThis.navigator)?.platform?.toLowerCase() === 'win32';

/** One word for this machine's shell: cmd.exe on Windows, and a POSIX shell elsewhere. */
export const shellWord = (text: string): string => (isWindows() ? windowsWord(text) : posixWord(text));

/** A command to paste. `npx` finds the program in a clone, in a project and where it is installed globally. */
export const commandLine = (...words: string[]): string => `npx ${bareCommand(...words)}`;

/** Without `npx`, for results and errors, which programs read. */
export const bareCommand = (...words: string[]): string => ['performative', ...words].map(shellWord).join(' ');

/** A value as `--set` takes it. */
export const settingText = (value: unknown): string => String(toStored(value) ?? '');

/** The arguments that name a run on the command line. Parameters at their defaults are left out. */
export function runArguments(scenario: Scenario, { params, seed, until, interventions = [] }: RunInputs): string[] {
  const words = [addressOf(scenario) ?? scenario.name];
  for (const [name, { param, value }] of resolveParams(scenario.params, params)) {
    const text = settingText(value);
    if (text !== settingText(param.default)) words.push('--set', `${name}=${text}`);
  }
  words.push('--seed', String(seed));
  if (until !== undefined && until !== scenario.until) words.push('--until', String(until));
  for (const intervention of interventions) words.push('--intervene', JSON.stringify(intervention));
  return words;
}

/** The command that repeats a run. */
export const replayCommand = (scenario: Scenario, inputs: RunInputs): string =>
  bareCommand('run', ...runArguments(scenario, inputs));
