const then = Promise.prototype.then;

/** Refuses what an `async` function returned. */
export function assertSynchronous(returned: unknown): void {
  if (!(returned instanceof Promise)) return;
  // The run fails now; the abandoned promise must not also crash the process later.
  then.call(returned, undefined, () => {});
  throw new TypeError('This function is async, but a run is synchronous. Remove `async`; to wait, use a delay.');
}
