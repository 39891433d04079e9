/** JSON has no NaN or infinities, so they are written as strings. Typed arrays become lists. */
export const toJson = (document: unknown): string =>
  JSON.stringify(document, (_key, value) => {
    if (ArrayBuffer.isView(value) || value instanceof Set || value instanceof Map) return [...(value as Set<unknown>)];
    return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
  });

/** What a command gives as JSON, with the version of its format. */
export const jsonDocument = (document: object): string => toJson({ format: 1, ...document });
