const SIGNATURES = [
  ['gzip', '\x1f\x8b'],
  ['xlsx', 'PK\x03\x04'],
  ['Parquet', 'PAR1\x15'],
] as const;

export type PackedFormat = (typeof SIGNATURES)[number][0];

/** By the first bytes, since a download often has the wrong extension or none. Undefined for text. */
export const packedFormatOf = (bytes: Uint8Array): PackedFormat | undefined =>
  SIGNATURES.find(([, start]) => String.fromCharCode(...bytes.subarray(0, start.length)) === start)?.[0];
