import { useState } from 'preact/hooks';
import { toAddress } from '../../view.ts';
import { runWorker, showProblem } from '../state/player.ts';
import { queryWorker } from '../state/remote.ts';
import { playing, view } from '../state/state.ts';
import { download } from './download.ts';

const link = async () => new URL(toAddress({ time: '0', ...view.value }), location.href).href;

/** For the moment on show or, while that is moving, for the whole run. */
const command = () => queryWorker.call('command', { ...view.value, time: playing.value ? undefined : view.value.time });

async function saveCsv(): Promise<void> {
  download(`${view.value.scenario}.csv`, 'text/csv', await runWorker.call('csv', view.value));
}

export function Share() {
  const [shown, setShown] = useState<{ text: string; isCopied: boolean }>();
  // A page that is not served securely has no clipboard, so the text is shown too.
  const copy = async (text: string) => {
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    setShown({ text, isCopied });
  };
  return (
    <div class="share">
      <button type="button" onClick={() => link().then(copy)}>
        Copy link
      </button>
      <button type="button" onClick={() => command().then(copy, showProblem)}>
        Copy command
      </button>
      <button type="button" onClick={() => saveCsv().catch(showProblem)}>
        Download CSV
      </button>
      {shown && (
        <p class="card copied" role="status">
          <span>{shown.isCopied ? 'Copied' : 'Copy this'}</span>
          <code>{shown.text}</code>
          <button type="button" class="quiet" aria-label="Dismiss" onClick={() => setShown(undefined)}>
            ✕
          </button>
        </p>
      )}
    </div>
  );
}
