import { sha256 as portable } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { nodeProcess } from './node-process.ts';

/** In hexadecimal. A list is hashed as if its parts were joined. */
export function sha256(data: string | Uint8Array | (string | Uint8Array)[]): string {
  // Node's is several times as fast. A browser's own is asynchronous.
  const hash = nodeProcess?.getBuiltinModule('node:crypto').createHash('sha256') ?? portable.create();
  for (const part of Array.isArray(data) ? data : [data])
    hash.update(typeof part === 'string' ? utf8ToBytes(part) : part);
  return bytesToHex(hash.digest());
}
