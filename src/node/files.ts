import { accessSync, constants, type Stats, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf, unknownName } from '../kernel/errors.ts';

/** Runs `work`, turning the system's refusal into "Cannot ACTION: no such file or directory." */
export async function attempt<Outcome>(action: string, work: () => Outcome | Promise<Outcome>): Promise<Outcome> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const [, reason = messageOf(error)] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw new InputError(`Cannot ${action}: ${reason}.`);
  }
}

function assertPlainFile(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  throw new InputError(
    `${path} is ${stats.isDirectory() ? 'a folder' : 'a pipe or a device'}. Give the path of a file.`,
  );
}

/** `checkSize` may refuse the file by its bytes, before any are read. */
export const readInput = (path: string, checkSize?: (bytes: number, path: string) => void): Promise<Buffer> =>
  attempt(`read ${path}`, () => {
    const stats = statSync(path);
    assertPlainFile(path, stats);
    checkSize?.(stats.size, path);
    return readFile(path);
  });

/** Call before long work, so that its result is not lost. Refuses to replace any of `inputs`, by whatever name. */
export const checkOutput = (path: string, inputs: readonly string[] = []): Promise<void> =>
  attempt(`write ${path}`, () => {
    if (/[\\/]$/.test(path)) throw new InputError(`${path} names a folder. Give the path of a file.`);
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`Cannot write ${path}: there is no folder ${dirname(path)}. Create it first.`);
    }
    accessSync(dirname(path), constants.W_OK);
    if (!existing) return;
    assertPlainFile(path, existing);
    accessSync(path, constants.W_OK);
    if (inputs.some((input) => identity(input) === identity(path))) {
      throw new InputError(`${path} is an input of this run, and would be lost. Choose another name for the output.`);
    }
  });

function identity(path: string): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** The one of `formats` that the path's extension names. */
export function formatOf<Format>(path: string, formats: Record<string, Format>): Format {
  const extension = extname(path).toLowerCase();
  if (Object.hasOwn(formats, extension)) return formats[extension];
  throw new InputError(`Cannot write ${path}. ${unknownName('file extension', extension, Object.keys(formats))}`);
}

/** The file appears whole or not at all. */
export async function writeOutput(path: string, contents: string | Buffer): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await attempt(`write ${path}`, () => writeFileAtomic(path, contents));
}
