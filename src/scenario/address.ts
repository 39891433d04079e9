const addresses = new WeakMap<object, () => string | undefined>();

/** Says how the command line reaches a scenario or a learner: by a built-in name, or by a file. */
export function setAddress(target: object, address: string): void {
  addresses.set(target, () => address);
}

export const addressOf = (target: object): string | undefined => addresses.get(target)?.();

/** Until it is given a better one, a scenario's address is the file that defined it, read from `trace` on demand. */
export function setAddressFromTrace(target: object, trace: Error): void {
  addresses.set(target, () => {
    const callerFrame = trace.stack?.split('\n')[2] ?? '';
    const file = /(?:\(|at )(file:\/\/)?((?:\/|\w:\\).*):\d+:\d+\)?$/.exec(callerFrame);
    return file ? (file[1] ? decodeURIComponent(file[2]) : file[2]) : undefined;
  });
}
