/** The two words of the latest block. Returning them instead would allocate on every draw. */
export const block = new Int32Array(2);

/**
 * Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw 2011): 64 random bits from a 64-bit key and a 64-bit
 * counter. Half of the counter names a subject, and half counts that subject's blocks.
 */
export class Threefry {
  /** How many keys `branchKey` has given. */
  private branches = 0;

  constructor(
    private readonly key0: number,
    private readonly key1: number,
    private readonly subject: number,
    private position: number,
  ) {}

  /**
   * The key of a new stream for the same occasion, whatever `parent` has drawn. The first is the key's next substream,
   * from which `on` draws its delay.
   */
  static branchKey(parent: Threefry): [number, number] {
    return [(parent.key0 + Math.imul(parent.branches++, 0x9e3779b9)) | 0, (parent.key1 + 1) | 0];
  }

  /** The next 64 bits of `stream`, as a key. */
  static drawKey(stream: Threefry): [number, number] {
    stream.nextBlock();
    return [block[0], block[1]];
  }

  static skipBranch(parent: Threefry): void {
    parent.branches++;
  }

  /** The key of a stream that takes the place of `parent` for another subscriber. */
  static twinKey(parent: Threefry, ordinal: number): [number, number] {
    return [parent.key0 ^ Math.imul(ordinal, 0x85ebca6b), parent.key1];
  }

  /** Writes five words. */
  static save(stream: Threefry, words: Int32Array, at: number): void {
    words[at] = stream.key0;
    words[at + 1] = stream.key1;
    words[at + 2] = stream.subject;
    words[at + 3] = stream.position;
    words[at + 4] = stream.branches;
  }

  /** A stream that goes on where the saved one was. */
  static restore<Stream extends Threefry>(
    this: new (
      ...state: [number, number, number, number]
    ) => Stream,
    words: Int32Array,
    at: number,
  ): Stream {
    const stream = new this(words[at], words[at + 1], words[at + 2], words[at + 3]);
    stream.branches = words[at + 4];
    return stream;
  }

  /** Fills `block`. The rounds are unrolled because this runs once for every draw. */
  protected nextBlock(): void {
    const key0 = this.key0 | 0;
    const key1 = this.key1 | 0;
    const key2 = key0 ^ key1 ^ 0x1bd11bda;
    let a = ((this.subject | 0) + key0) | 0;
    let b = ((this.position | 0) + key1) | 0;
    a = (a + b) | 0;
    b = ((b << 13) | (b >>> 19)) ^ a;
    a = (a + b) | 0;
    b = ((b << 15) | (b >>> 17)) ^ a;
    a = (a + b) | 0;
    b = ((b << 26) | (b >>> 6)) ^ a;
    a = (a + b) | 0;
    b = ((b << 6) | (b >>> 26)) ^ a;
    a = (a + key1) | 0;
    b = (b + key2 + 1) | 0;

    a = (a + b) | 0;
    b = ((b << 17) | (b >>> 15)) ^ a;
    a = (a + b) | 0;
    b = ((b << 29) | (b >>> 3)) ^ a;
    a = (a + b) | 0;
    b = ((b << 16) | (b >>> 16)) ^ a;
    a = (a + b) | 0;
    b = ((b << 24) | (b >>> 8)) ^ a;
    a = (a + key2) | 0;
    b = (b + key0 + 2) | 0;

    a = (a + b) | 0;
    b = ((b << 13) | (b >>> 19)) ^ a;
    a = (a + b) | 0;
    b = ((b << 15) | (b >>> 17)) ^ a;
    a = (a + b) | 0;
    b = ((b << 26) | (b >>> 6)) ^ a;
    a = (a + b) | 0;
    b = ((b << 6) | (b >>> 26)) ^ a;
    a = (a + key0) | 0;
    b = (b + key1 + 3) | 0;

    a = (a + b) | 0;
    b = ((b << 17) | (b >>> 15)) ^ a;
    block[0] = a;
    block[1] = b;
    this.position = (this.position + 1) | 0;
  }
}
