import { Engine, type Task } from '../engine.ts';

let hasRehearsed = false;

/**
 * Takes a scratch engine once through the queue's rare branches. V8 compiles only the branches that it has seen, and
 * would otherwise compile a crowd's whole event loop again for each, which costs a first run a tenth of its time.
 */
export function rehearse(): void {
  if (hasRehearsed) return;
  hasRehearsed = true;
  const engine = new Engine(0, () => '');
  const task = (): Task => ({
    isLive: () => true,
    fire(member, count) {
      // Before the next entry, soon after it, or in the far future.
      if (count === 0) engine.schedule([0.0001, 0.1, 100][member % 3], task(), member, 1);
    },
  });
  // No more than it takes, or V8 would think these branches common and copy them into the loop.
  for (let member = 0; member < 24; member++) engine.schedule(member / 1000, task(), member);
  for (let step = 1; step <= 3; step++) engine.advance(step * 5e7);
}
