import { CommanderError } from 'commander';
import { styled } from '../charts/text.ts';
import { InputError, messageOf } from '../kernel/errors.ts';
import { whereInUserCode } from '../node/code/user-code.ts';
import { printAside } from './output/print.ts';

export const STATUS = { done: 0, failed: 1, badInput: 2, inconclusive: 3 } as const;

/** Says what went wrong, with the user's own line in place of a stack trace. Returns the exit status. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? STATUS.done : STATUS.badInput;
  const [first, ...rest] = messageOf(error).split('\n');
  const place = whereInUserCode(error);
  printAside([styled('red', 'error: '), first], ...(place ? [`  at ${place}`] : []), ...rest);
  return error instanceof InputError ? STATUS.badInput : STATUS.failed;
}
