import { Subscription } from 'rxjs';
import type { Replacement } from '../guards/outside-world.ts';

const FEWEST_SWEPT = 64;
const { remove } = Subscription.prototype;

/** The insides of a subscription, and how many of its children have ended since the last sweep. */
interface Parent {
  _finalizers: (Subscription | (() => void))[] | null;
  ended?: number;
}

/**
 * rxjs splices each inner subscription that ends out of a list, so `delay` or `mergeMap` over a crowd takes quadratic
 * time. This leaves them there, where they do nothing, and sweeps once they are the majority.
 */
function removeLazily(this: Parent, child: Subscription): void {
  const children = this._finalizers;
  if (!children || children.length < FEWEST_SWEPT || !child.closed) {
    remove.call(this, child);
    return;
  }
  this.ended = (this.ended ?? 0) + 1;
  if (2 * this.ended < children.length) return;
  this._finalizers = children.filter((one) => !(one instanceof Subscription && one.closed));
  this.ended = 0;
}

export const LAZY_REMOVAL: Replacement = [Subscription.prototype, 'remove', removeLazily];
