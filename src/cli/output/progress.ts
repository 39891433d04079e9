import cliProgress from 'cli-progress';
import { styled } from '../../charts/text.ts';
import { printAside } from './print.ts';

/** Quick work shows no bar at all. */
const QUIET_MILLISECONDS = 1000;

export interface Progress {
  update(done: number, total: number): void;
  /** A line on standard error, unless the work has been quick so far. */
  say(text: string): void;
  stop(): void;
}

/** A bar on standard error, if that is a terminal. It leaves no trace when stopped. */
export function progressBar(label: string): Progress {
  const began = performance.now();
  const bar = new cliProgress.SingleBar(
    // Left to itself the bar turns line wrapping off, and an interrupted run would leave it off.
    { format: `${label} {bar} {percentage}%`, barsize: 30, clearOnComplete: true, linewrap: true },
    cliProgress.Presets.shades_classic,
  );
  let isShown = false;
  return {
    update(done, total) {
      if (performance.now() - began < QUIET_MILLISECONDS) return;
      if (!isShown) bar.start(total, done);
      isShown = true;
      bar.setTotal(total);
      bar.update(done);
    },
    say(text) {
      if (performance.now() - began < QUIET_MILLISECONDS) return;
      bar.stop();
      isShown = false;
      printAside([styled('dim', text)]);
    },
    stop: () => bar.stop(),
  };
}
