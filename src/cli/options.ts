import { Argument, InvalidArgumentError, Option } from 'commander';

/** What the shared options hold once parsed. Values are still text: `loadRun` checks them. */
export interface SharedOptions {
  set?: Record<string, string>;
  seed?: string;
  until?: string;
  json?: boolean;
}

export interface CalibratedOptions extends SharedOptions {
  calibration?: string;
  deployments?: string;
  observed?: string;
  intervene?: string[];
}

/** Parses a repeatable option into a list. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Parses a repeatable `name=value` option into a record. Of two values for one name, the later wins. */
export function assignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as name=value, with no spaces around the "=".');
  return { ...earlier, [name]: value };
}

/** The same, where a second value for a name would silently shrink the work. */
export function distinctAssignments(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const all = assignments(text, earlier);
  if (Object.keys(all).length > Object.keys(earlier).length) return all;
  throw new InvalidArgumentError('That name is given twice. Put all its values in one list.');
}

/** Parses a repeatable `name=value` option, keeping every value of each name. */
export function alternatives(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [[name, value]] = Object.entries(assignments(text));
  return { ...earlier, [name]: repeated(value, Object.hasOwn(earlier, name) ? earlier[name] : []) };
}

export const scenarioArgument = new Argument('<scenario>', 'a built-in name, a .ts or .js file, or FILE#NAME');

export const setOption = new Option('--set <name=value>', 'set a parameter; repeatable').argParser(assignments);
export const seedOption = new Option('--seed <n>', 'the seed of all randomness (default: 1)');
export const untilOption = new Option('--until <time>', "when to stop (default: the scenario's own)");
export const jsonOption = new Option('--json', 'print one JSON document');
export const outOption = (kinds = '.html, .svg, .json or .csv'): Option =>
  new Option('--out <file>', `save the result as ${kinds}; repeatable`).argParser(repeated);
export const chartOption = new Option('--chart <title>', 'the one chart to save as .svg or .csv (default: all)');
export const logOption = new Option('--log <axes>', 'which axes of the charts are logarithmic').choices([
  'x',
  'y',
  'xy',
]);
export const varyOption = new Option('--vary <name=low:high>', 'a range, low:high:log or values a,b,c; repeatable')
  .argParser(distinctAssignments)
  .makeOptionMandatory();
export const workersOption = new Option('--workers <n>', 'how many threads (default: one for each core)');
export const calibrationOption = new Option('--calibration <file>', 'draw the parameters from what calibrate saved');
export const deploymentsOption = new Option('--deployments <file>', 'replay a table of past models or levers, by time');
export const interveneOption = new Option(
  '--intervene <json>',
  'change a lever or deploy a model mid-run, as in {"at":10,"set":{"pull":0}}; repeatable',
).argParser(repeated);
