import { messageOf } from '../../kernel/errors.ts';

/** The user's source location for each line of the worker's bundle. The page passes these on from the payload. */
export const origins: Record<string, string> = {};

/** What went wrong and, where it is known, the user's own line from which it was thrown. */
export function explain(error: unknown): string {
  let thrown = error;
  while (thrown instanceof Error && thrown.cause !== undefined) thrown = thrown.cause;
  const frames = thrown instanceof Error ? [...(thrown.stack ?? '').matchAll(/blob:.*:(\d+):\d+/g)] : [];
  const place = frames.map(([, line]) => origins[line]).find(Boolean);
  return messageOf(error).replace(/$/m, () => (place ? `\n  at ${place}` : ''));
}
