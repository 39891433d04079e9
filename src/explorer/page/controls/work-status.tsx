import type { Work } from '../state/use-work.ts';

export function WorkStatus({ work }: { work: Work<unknown> }) {
  const { progress, error, stop, restart } = work;
  if (progress === undefined && error === undefined) return null;
  return (
    <p class="status">
      {error === undefined && <span class="spinner" />}
      <span class="message">{error ?? progress}</span>
      <button type="button" onClick={error === undefined ? stop : restart}>
        {error === undefined ? 'Stop' : 'Try again'}
      </button>
    </p>
  );
}
