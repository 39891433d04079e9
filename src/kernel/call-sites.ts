/** V8's structured stack, from the caller outwards. Other engines ignore the hook, and give none. */
export function callSites(most = Infinity): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_error: Error, sites: unknown) => sites, stackTraceLimit: most + 1 });
  const stack: unknown = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(stack) ? stack.slice(1) : [];
}
