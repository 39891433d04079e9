import { sha256 } from '../../kernel/sha256.ts';
import type { Source } from '../../scenario/locator.ts';

/** The same whatever a checkout has done to line endings. */
export const hashOfCode = (text: string) => sha256(text.replaceAll('\r\n', '\n'));

/** From each file's hash, by its path. */
export const sourceFrom = (hashes: Map<string, string>): Source => ({
  files: [...hashes.keys()].sort(),
  digest: sha256([...hashes.values()].sort().join()),
});
