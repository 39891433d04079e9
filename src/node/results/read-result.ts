import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { ZodType } from 'zod';
import { InputError } from '../../kernel/errors.ts';
import { type Result, toResult } from '../../scenario/result.ts';
import { readInput } from '../files.ts';
import type { SavedResult } from './results.ts';

/** Below the longest string that Node can hold. */
const MAX_RESULT_BYTES = 500_000_000;

function checkResultSize(bytes: number, path: string): void {
  if (bytes > MAX_RESULT_BYTES)
    throw new InputError(`${path} is over the limit of ${MAX_RESULT_BYTES / 1e6} MB for a result.`);
}

/** Reads JSON that a command saved, as `parseJson` does. */
export async function readSaved<Saved>(path: string, schema: ZodType<Saved>, complaint: string, remedy: string) {
  const bytes = await readInput(path, checkResultSize);
  const { parseJson } = await import('../schemas.ts');
  // The `>` of Windows PowerShell writes UTF-16.
  return parseJson(legacyHookDecode(bytes), schema, complaint, remedy);
}

/** Reads a result saved as JSON, and checks its shape. */
export async function readResult(path: string): Promise<Result & SavedResult> {
  const { savedResultSchema } = await import('../schemas.ts');
  const remedy = 'Save one with `performative run SCENARIO --out FILE.json`.';
  return toResult(await readSaved(path, savedResultSchema, `${path} is not a saved result`, remedy));
}
