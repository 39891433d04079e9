import { Engine, type Task } from './engine.ts';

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
      if (count < 4)
        engine.schedule(((member * 37) % 101) ** 2 / 2000, member % 5 ? shared : task(), member, count + 1);
    },
  });
  const shared = task();
  for (let member = 0; member < 200; member++) engine.schedule(member / 50, shared, member);
  // Two close ticks and a far one, out of order, cannot be sorted by counting.
  for (let member = 0; member < 100; member++)
    engine.scheduleAt(2 ** 33 + (member ? member % 2 : 2 ** 31), shared, 0, 4);
  for (let step = 1; step <= 40; step++) engine.advance(step * 6e8);
}
