import { Subscriber } from 'rxjs';
import { type Cause, type Causes, layered } from './causes.ts';

/** The latest value that one of an operator's sources gave it. */
interface Input {
  readonly source: Subscriber<unknown>;
  readonly value: unknown;
  readonly cause: Cause;
}

const { next } = Subscriber.prototype;

/**
 * A stand-in for rxjs's `Subscriber.next` that takes causes through operators which hold a value back, such as
 * `auditTime`, `sample` and `withLatestFrom`. A value that went in comes out with the cause that it had then. Any other
 * gets the current cause, or failing that those of the operator's latest inputs.
 */
export function tracingNext(causes: Causes) {
  /** By the subscriber that an operator emits to, oldest first. */
  const inputsOf = new WeakMap<object, Input[]>();

  function causeOf(value: unknown, inputs: readonly Input[] = []): Cause | undefined {
    let latest: Cause | undefined;
    let own = causes.current;
    for (const input of inputs) {
      if (!input.source.closed) latest = layered(latest, input.cause);
      if (Object.is(input.value, value)) own = input.cause;
    }
    return layered(layered(latest, own), causes.carriedBy(value));
  }

  return function (this: Subscriber<unknown>, value: unknown): void {
    const cause = causeOf(value, inputsOf.get(this));
    const destination: object | null = Reflect.get(this, 'destination');
    const earlier = destination ? inputsOf.get(destination) : undefined;
    if (destination && (cause || earlier)) {
      const others = earlier?.filter(({ source }) => source !== this && !source.closed) ?? [];
      if (cause) others.push({ source: this, value, cause });
      inputsOf.set(destination, others);
    }
    if (cause === causes.current) next.call(this, value);
    else causes.during(cause, () => next.call(this, value));
  };
}
