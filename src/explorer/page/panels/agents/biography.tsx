import { FUTURES } from '../../../../charts/palette.ts';
import { formatTime } from '../../../../charts/text.ts';
import type { Frame } from '../../../worker/frames.ts';

interface Props {
  name: string;
  /** One for each future. */
  lives: Frame['biographies'];
  onClose(): void;
}

/** A choice on the canvas brings the biography into sight. A link to it opens at the top of the page. */
function reveal(section: HTMLElement | null): void {
  if (document.activeElement?.matches('canvas'))
    requestAnimationFrame(() => section?.scrollIntoView({ block: 'nearest' }));
}

export const Biography = ({ name, lives, onClose }: Props) => (
  <section class="biography" aria-label="Biography" ref={reveal}>
    <header>
      <h3 aria-live="polite">{name}</h3>
      <button type="button" class="quiet" aria-label="Close the biography" onClick={onClose}>
        ✕
      </button>
    </header>
    {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
    <div class="lives" tabIndex={0}>
      {lives.map(({ entries, omitted, isAnother }, future) => (
        <div key={future}>
          {lives.length > 1 && <h4>{FUTURES[future].label}</h4>}
          <ol>
            {entries.map(({ time, text, differs }, index) => (
              <li key={entries.length - index} class={differs ? 'differs' : undefined}>
                At <time>{formatTime(time)}</time> it {text}.
              </li>
            ))}
          </ol>
          {entries.length === 0 && (
            <p class="note">
              {isAnother ? 'In this future, the number went to somebody else.' : 'Nobody has this number yet.'}
            </p>
          )}
          {omitted > 0 && <p class="note">{omitted} early entries are left out.</p>}
        </div>
      ))}
    </div>
  </section>
);
