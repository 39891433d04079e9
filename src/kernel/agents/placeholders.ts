/**
 * Has V8 make room for fractions in every field that all of `sample` start at the same whole number, as in
 * `{ score: 0 }`. Otherwise the first fraction stored has it rebuild each agent of the crowd, at the cost of ten reactions.
 */
export function widenPlaceholders(sample: readonly object[]): void {
  const [first] = sample;
  for (const [field, { value, writable, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(first))) {
    if (!writable || !enumerable || !Number.isInteger(value)) continue;
    if (sample.some((agent) => Object.getOwnPropertyDescriptor(agent, field)?.value !== value)) continue;
    // Defined, not assigned, so that a proxy which checks assignments never sees it.
    Reflect.defineProperty(first, field, { value: 0.5 });
    Reflect.defineProperty(first, field, { value });
  }
}
