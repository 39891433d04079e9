const template = [0.5];

/**
 * A list to be overwritten, which V8 stores as bare doubles with no spare room. `new Array` and `push` start as lists of
 * integers and convert, and code that meets several kinds of list is compiled again for each.
 */
export function doubleArray(length: number): number[] {
  if (!(Number.isInteger(length) && length >= 0)) {
    throw new RangeError(`The length of a list must be a whole number, but is ${length}.`);
  }
  if (length > 4096) return new Array<number>(length).fill(0.5);
  while (template.length < length) template.push(0.5);
  return template.slice(0, length);
}
