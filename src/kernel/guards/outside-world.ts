import { callSites } from '../call-sites.ts';

/** A property to set for the length of a run. */
export type Replacement = readonly [owner: object, property: string, value: unknown];

const NO_CLOCK = 'The wall clock would make this run impossible to replay. Use world.now.';
const NO_CRYPTO = 'crypto would make this run impossible to replay. Use the `random` that reactions receive, or ids.';
const NO_DEFERRAL = 'Work put off by setImmediate or nextTick would arrive after the run. Use world.at, or a delay.';

/** Node and libraries read the clock and put off work for their own ends, as when they log. */
const NODE = /^node:/;
const NODE_OR_LIBRARY = /^node:|[\\/]node_modules[\\/]/;

const NODE_CRYPTO = ['randomBytes', 'randomInt', 'randomUUID', 'randomFillSync'];

type Fail = (error: Error) => Error;

/** Replaced with the rest, so that one set of stand-ins serves every run. */
const currentRun: { fail: Fail } = { fail: (error) => error };

/** By the function that each stands in for. A stand-in is its own, for a run inside a run. */
const standIns = new WeakMap<object, object>();

function standInFor(original: CallableFunction, message: string, allowed: RegExp): object {
  const check = () => {
    // The frames are this function, the trap, and then the caller.
    if (!allowed.test(callSites(3)[2]?.getFileName() ?? '')) throw currentRun.fail(new Error(message));
  };
  const standIn = new Proxy(original, {
    apply(target, self, args) {
      check();
      return Reflect.apply(target, self, args);
    },
    construct(target, args, subclass) {
      // A date that is given is data.
      if (args.length === 0) check();
      return Reflect.construct(target, args, subclass);
    },
  });
  standIns.set(original, standIn).set(standIn, standIn);
  return standIn;
}

function guard(owner: object | undefined, name: string, message: string, allowed: RegExp): Replacement[] {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== 'function') return [];
  return [[owner, name, standIns.get(original) ?? standInFor(original, message, allowed)]];
}

/** Stand-ins that refuse the scenario's own use of what a replay could not repeat. `fail` ends the run. */
export function outsideWorld(fail: Fail, withNodeCrypto: boolean): Replacement[] {
  const { process, performance, crypto } = globalThis;
  const nodeCrypto = withNodeCrypto ? process?.getBuiltinModule?.('node:crypto') : undefined;
  return [
    [currentRun, 'fail', fail],
    ...guard(Date, 'now', NO_CLOCK, NODE_OR_LIBRARY),
    ...guard(globalThis, 'Date', NO_CLOCK, NODE_OR_LIBRARY),
    ...guard(performance, 'now', NO_CLOCK, NODE_OR_LIBRARY),
    ...guard(process, 'hrtime', NO_CLOCK, NODE_OR_LIBRARY),
    ...guard(process?.hrtime, 'bigint', NO_CLOCK, NODE_OR_LIBRARY),
    ...guard(process, 'nextTick', NO_DEFERRAL, NODE_OR_LIBRARY),
    ...guard(globalThis, 'setImmediate', NO_DEFERRAL, NODE_OR_LIBRARY),
    ...['getRandomValues', 'randomUUID'].flatMap((name) => guard(crypto, name, NO_CRYPTO, NODE)),
    ...NODE_CRYPTO.flatMap((name) => guard(nodeCrypto, name, NO_CRYPTO, NODE)),
  ];
}
