import { toAddress } from '../../view.ts';
import { description, problem } from '../state/player.ts';
import { GALLERY, notice, open, payload, view } from '../state/state.ts';

/** Why there is no run to show, or why it ended early. */
export function Problem() {
  const message = payload.value.failure ?? problem.value;
  if (!message) return null;
  const { scenario } = view.value;
  return (
    <div class="problem" role="alert">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
      <pre tabIndex={0}>{message}</pre>
      {description.value?.id === scenario ? (
        <a href={toAddress({ scenario })}>Back to the defaults</a>
      ) : (
        <a href={GALLERY}>Back to the gallery</a>
      )}
    </div>
  );
}

export function Notice() {
  if (!notice.value) return null;
  const { text, undo } = notice.value;
  return (
    <p class="notice" role="status">
      <span>{text}</span>
      {undo && (
        <button type="button" onClick={() => open(undo, view.value)}>
          Undo
        </button>
      )}
      <button type="button" class="quiet" aria-label="Dismiss the notice" onClick={() => (notice.value = undefined)}>
        ✕
      </button>
    </p>
  );
}
