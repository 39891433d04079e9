import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../kernel/errors.ts';
import { edition, Remote, Stopped } from './remote.ts';

/** In milliseconds: a debounce, so that work is not started for every value that a slider passes. */
const HESITATION = 250;

interface State<Output> {
  readonly output?: Output;
  readonly error?: string;
  /** Present while the work goes on. */
  readonly progress?: string;
}

interface Workshop<Output> {
  /** A worker of the work's own, stopped when the work ends or is no longer wanted. */
  hire(): Remote;
  report(progress: string, soFar?: Output): void;
}

export interface Work<Output> extends State<Output> {
  stop(): void;
  restart(): void;
}

/** Does long work in workers, and starts it afresh whenever `inputs` or the scenarios change. */
export function useWork<Output>(
  work: ((workshop: Workshop<Output>) => Promise<Output>) | undefined,
  inputs: readonly unknown[],
): Work<Output> {
  const [state, setState] = useState<State<Output>>({});
  const [attempt, setAttempt] = useState(0);
  const [hired] = useState(new Set<Remote>());
  const dismiss = (reason?: Error) => {
    for (const remote of hired) remote.stop(reason);
    hired.clear();
  };

  useEffect(() => {
    setState(work ? { progress: 'starting' } : {});
    if (!work) return;
    const hire = () => {
      const remote = new Remote();
      hired.add(remote);
      return remote;
    };
    const timer = setTimeout(async () => {
      try {
        setState({ output: await work({ hire, report: (progress, output) => setState({ progress, output }) }) });
      } catch (error) {
        if (error instanceof Stopped) return;
        setState(({ output }) => ({ output, error: messageOf(error) }));
      }
      dismiss();
    }, HESITATION);
    return () => {
      clearTimeout(timer);
      dismiss();
    };
  }, [...inputs, attempt, edition.value]);

  return { ...state, stop: () => dismiss(new Error('Stopped.')), restart: () => setAttempt(attempt + 1) };
}
