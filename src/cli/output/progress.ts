import cliProgress from 'cli-progress';

/** Quick work shows no bar at all. */
const QUIET_MILLISECONDS = 1000;

export interface Progress {
  update(done: number, total: number): void;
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
    stop: () => bar.stop(),
  };
}
