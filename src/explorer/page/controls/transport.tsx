import { useEffect } from 'preact/hooks';
import { frame, isSlow, SPEEDS, seek, speed, step, stop, time, togglePlaying, until } from '../state/player.ts';
import { playing, update, view } from '../state/state.ts';
import { Sections } from './sections.tsx';
import { beginFork } from './what-if.tsx';

const ICONS = {
  Play: 'M4 2l10 6-10 6z',
  Pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  'Step back': 'M3 3h2v10H3zM13 3v10L6 8z',
  Step: 'M11 3h2v10h-2zM3 3v10l7-5z',
};

const KEYS: Record<string, () => void> = { ' ': togglePlaying, ',': () => step(-1), '.': () => step(1) };

function onKey(event: KeyboardEvent): void {
  const target = event.target instanceof Element ? event.target : document.body;
  const usesKey = target.matches(`input:not([type=range]), select${event.key === ' ' ? ', button, summary' : ''}`);
  if (usesKey || event.ctrlKey || event.metaKey || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
}

const IconButton = ({ name, hint, onClick }: { name: keyof typeof ICONS; hint: string; onClick(): void }) => (
  <button
    type="button"
    class={`icon ${hint === 'Space' ? 'primary' : ''}`}
    aria-label={name}
    title={`${name} (${hint})`}
    onClick={onClick}
  >
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  </button>
);

export function Transport() {
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  const scrub = (share: number) => {
    playing.value = false;
    seek(share * until.value);
  };
  return (
    <section class="transport" aria-label="Playback">
      <div class="buttons">
        <IconButton name="Step back" hint="," onClick={() => step(-1)} />
        <IconButton name={playing.value ? 'Pause' : 'Play'} hint="Space" onClick={togglePlaying} />
        <IconButton name="Step" hint="." onClick={() => step(1)} />
      </div>
      <input
        type="range"
        aria-label="timeline"
        aria-valuetext={`time ${time.value}`}
        max={1}
        step={0.005}
        value={time.value / until.value || 0}
        onInput={({ currentTarget }) => scrub(currentTarget.valueAsNumber)}
      />
      <span class="clock">
        <span>time </span>
        <b data-testid="clock">{frame.value?.time ?? '–'}</b>
      </span>
      <select
        aria-label="speed"
        title="Speed"
        value={speed.value}
        onChange={({ currentTarget }) => update({ speed: currentTarget.value })}
      >
        {SPEEDS.map((one) => (
          <option key={one} value={one}>
            {one}×
          </option>
        ))}
      </select>
      <div class="options">
        <Sections />
        <button type="button" class="fork" disabled={view.value.fork !== undefined} onClick={beginFork}>
          What if?
        </button>
      </div>
      {isSlow.value && (
        <p class="status slow">
          <span class="spinner" /> Running…
          <button type="button" onClick={stop}>
            Stop the run
          </button>
        </p>
      )}
    </section>
  );
}
