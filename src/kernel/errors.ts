import { closest, distance } from 'fastest-levenshtein';

/** The user's input is at fault. The message says what, where and the remedy; the command exits with status 2. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Something threw inside a run. `cause` is what was thrown. */
export class RunError extends Error {
  override name = 'RunError';

  constructor(
    cause: unknown,
    readonly time: number,
    /** Who was acting, such as `voters #17 reacting to polls`. */
    readonly culprit: string | undefined,
    /** The command that reproduces the failure. */
    readonly replay: string,
  ) {
    super(`The run failed at time ${time}${culprit ? `, in ${culprit}` : ''}: ${messageOf(cause)}\nReplay: ${replay}`, {
      cause,
    });
  }
}

/** "1 run", "2,000 runs". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const MOST_NAMES_LISTED = 40;

/** A sentence that refuses `name`, suggests the nearest known one and lists the rest. */
export function unknownName(kind: string, name: string, known: Iterable<string>): string {
  const names = [...known];
  if (names.length === 0) return `Unknown ${kind} "${name}": there are none.`;
  const lowered = names.map((candidate) => candidate.toLowerCase());
  const wanted = name.toLowerCase();
  const nearest = closest(wanted, lowered);
  const isClose = distance(wanted, nearest) <= Math.max(2, name.length / 3);
  const guess = isClose ? nearest : lowered.find((candidate) => wanted.length > 2 && candidate.includes(wanted));
  const suggestion = guess === undefined ? '' : ` Did you mean "${names[lowered.indexOf(guess)]}"?`;
  const more = names.length > MOST_NAMES_LISTED ? ', …' : '';
  return `Unknown ${kind} "${name}".${suggestion} Choose from: ${names.slice(0, MOST_NAMES_LISTED).join(', ')}${more}.`;
}

const then = Promise.prototype.then;

/** Refuses what an `async` function returned. */
export function assertSynchronous(returned: unknown): void {
  if (!(returned instanceof Promise)) return;
  // The run fails now; the abandoned promise must not also crash the process later.
  then.call(returned, undefined, () => {});
  throw new TypeError('This function is async, but a run is synchronous. Remove `async`; to wait, use a delay.');
}

/** What a user's measure of an agent gave. Arithmetic would take null for 0. True and false count as 1 and 0. */
export function measured(value: number, of: string): number {
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  const remedy = value === undefined ? "Check the field's name." : 'Return a number.';
  throw new TypeError(`A measure of ${of} gave ${typeof value === 'string' ? `"${value}"` : value}. ${remedy}`);
}

/** Returns `options`, unless it has a key that is not `known`. Every options object of the public interface passes here. */
export function checkOptions<Options extends object>(
  of: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new InputError(`The options of ${of} must be an object, such as { ${known[0]}: … }, but are ${options}.`);
  }
  for (const name of Object.keys(options)) {
    if (!(known as readonly string[]).includes(name))
      throw new InputError(`In ${of}: ${unknownName('option', name, known)}`);
  }
  return options;
}
