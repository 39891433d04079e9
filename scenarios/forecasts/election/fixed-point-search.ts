import { clamp } from 'performative';

/**
 * A pollster who looks for a forecast that comes true, knowing only what it published and what the poll then showed.
 * It moves towards the poll, by a step that shrinks whenever it overshoots and grows again while it falls short.
 */
export function fixedPointSearch(): (published: number, poll: number) => number {
  let step = 0.5;
  let lastMiss = 0;
  return (published, poll) => {
    const miss = poll - published;
    step = miss * lastMiss < 0 ? step / 2 : Math.min(1, step * 1.1);
    lastMiss = miss;
    return clamp(published + step * miss, 0, 1);
  };
}
