import { InputError } from '../../kernel/errors.ts';
import { checkUnpackedSize } from '../limits.ts';
import { packedFormatOf } from './signature.ts';

/** As a stream, so that an oversized file is refused before it fills the memory. */
export default async function gunzip(bytes: Uint8Array<ArrayBuffer>, source: string): Promise<Uint8Array> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    checkUnpackedSize(size, source);
    chunks.push(chunk.value);
  }
  const text = new Uint8Array(await new Blob(chunks).arrayBuffer());
  const inner = packedFormatOf(text);
  if (inner) throw new InputError(`${source} holds a file of type ${inner}, not text. Unpack it first, with gunzip.`);
  return text;
}
