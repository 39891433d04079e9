import { InputError } from '../errors.ts';
import { nodeProcess } from '../node-process.ts';

/** The rest of the heap is left for events, samples and the garbage collector. */
const SHARE_FOR_AGENTS = 0.5;
/** What one world can count on in a browser tab, which holds both futures of a fork, and studies too. */
const ASSUMED_HEAP = 2 ** 29;
/** How many agents the memory needed by a large population is estimated from. */
export const SAMPLE = 16;
/** An agent's place in its roster and in the queue. */
const BYTES_OF_BOOKKEEPING = 48;

/** V8 collects before garbage fills half of what is free, so more than this in use means that about half is live. */
const FULLEST = 0.7;
const REMEDY = nodeProcess
  ? 'Use fewer, or give Node more with NODE_OPTIONS=--max-old-space-size=MEGABYTES.'
  : 'Use fewer.';

/** Undefined in a browser. */
const heapStatistics = () => nodeProcess?.getBuiltinModule('node:v8').getHeapStatistics();

/** Throws unless `size` agents like those in `sample` fit in memory, which beats a crash a minute later. */
export function assertRoomFor(name: string, size: number, sample: readonly unknown[]): void {
  const seen = new Set<object>();
  const bytesOfAll = (agents: readonly unknown[]) =>
    agents.reduce<number>((sum, agent) => sum + bytesOf(agent, seen), 0);
  // The first half puts shared objects into `seen`, so that they are not counted for each agent of the second.
  const half = Math.floor(sample.length / 2);
  bytesOfAll(sample.slice(0, half));
  const bytesEach = BYTES_OF_BOOKKEEPING + bytesOfAll(sample.slice(half)) / (sample.length - half);
  const heap = heapStatistics()?.heap_size_limit ?? ASSUMED_HEAP;
  const most = Math.floor((SHARE_FOR_AGENTS * heap) / bytesEach);
  if (size <= most) return;
  throw new InputError(
    `${size.toLocaleString('en')} ${name} do not fit in memory: at about ${Math.round(bytesEach)} bytes each, there is ` +
      `room for ${most.toLocaleString('en')}. ${REMEDY}`,
  );
}

/** Uses heap statistics where there are any, since agents that have been running may share any amount of data. */
export function assertRoomToGrow(name: string, size: number, agents: readonly unknown[]): void {
  const heap = heapStatistics();
  if (!heap) assertRoomFor(name, size, agents.slice(-SAMPLE));
  if (!heap || heap.used_heap_size < FULLEST * heap.heap_size_limit) return;
  throw new InputError(`The ${name} have grown to ${size.toLocaleString('en')}, and memory is nearly full. ${REMEDY}`);
}

/** Roughly as V8 lays values out: fractions are boxed in objects, but not in arrays of numbers. */
function bytesOf(value: unknown, seen: Set<object>): number {
  if (typeof value === 'number') return Number.isInteger(value) ? 0 : 16;
  if (typeof value === 'string') return 16 + value.length;
  if (typeof value !== 'object' || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return 200 + value.byteLength;
  if (Array.isArray(value) && typeof value[0] === 'number') return 48 + 8 * value.length;
  const parts: unknown[] = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
  return parts.reduce<number>((sum, part) => sum + 8 + bytesOf(part, seen), 24);
}
