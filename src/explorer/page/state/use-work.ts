import { computed } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../kernel/errors.ts';
import { Remote, Stopped, workerVersion } from './remote.ts';

/** In milliseconds: a debounce, so that work is not started for every value that a slider passes. */
const DEBOUNCE = 250;

interface State<Output> {
  readonly output?: Output;
  readonly error?: string;
  /** Present while the work goes on. */
  readonly progress?: string;
}

interface WorkContext<Output> {
  /** A worker of the work's own, stopped when the work ends or is no longer wanted. */
  spawn(): Remote;
  report(progress: string, soFar?: Output): void;
}

export interface Work<Output> extends State<Output> {
  stop(): void;
  restart(): void;
}

/** What outlives the panel that made it, until the scenarios or tables change. */
const kept = computed(() => workerVersion.value && new Map<string, unknown>());

/**
 * Does long work in workers, and starts it afresh whenever `inputs` or the scenarios change. With a `key`, which must
 * name the work and its inputs, it is done only once.
 */
export function useWork<Output>(
  work: ((workshop: WorkContext<Output>) => Promise<Output>) | undefined,
  inputs: readonly unknown[],
  key?: string,
): Work<Output> {
  const [state, setState] = useState<State<Output>>({});
  const [attempt, setAttempt] = useState(0);
  const [spawned] = useState(new Set<Remote>());
  const stopAll = (reason?: Error) => {
    for (const remote of spawned) remote.stop(reason);
    spawned.clear();
  };

  useEffect(() => {
    const known = key === undefined ? undefined : (kept.value.get(key) as Output | undefined);
    setState(work && !known ? { progress: 'starting' } : { output: known });
    if (!work || known) return;
    const spawn = () => {
      const remote = new Remote();
      spawned.add(remote);
      return remote;
    };
    const timer = setTimeout(async () => {
      try {
        const output = await work({ spawn, report: (progress, output) => setState({ progress, output }) });
        if (key !== undefined) kept.value.set(key, output);
        setState({ output });
      } catch (error) {
        if (error instanceof Stopped) return;
        setState(({ output }) => ({ output, error: messageOf(error) }));
      }
      stopAll();
    }, DEBOUNCE);
    return () => {
      clearTimeout(timer);
      stopAll();
    };
  }, [...inputs, attempt, workerVersion.value]);

  return { ...state, stop: () => stopAll(new Error('Stopped.')), restart: () => setAttempt(attempt + 1) };
}
