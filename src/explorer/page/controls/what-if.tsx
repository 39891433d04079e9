import { batch } from '@preact/signals';
import { changePart, cleared } from '../../view.ts';
import type { Control, Description } from '../../worker/describe.ts';
import { description, faultOf, forkTime, frame, playFromFork, stepSize, time, until } from '../state/player.ts';
import { playing, update, view } from '../state/state.ts';
import { assign, ControlRow } from './control.tsx';
import { Deploy } from './deploy.tsx';
import { TextField } from './fields.tsx';

/** Forks at the start of this round or, if the run is over, half-way. If nothing can change later, only the start will do. */
export function beginFork(): void {
  const moment = time.value < until.value ? time.value : until.value / 2;
  const canChange = frame.value?.hasPlatform || description.value?.controls.some(({ lever }) => lever);
  const at = String(canChange ? Math.floor(moment / stepSize.value) * stepSize.value : 0);
  batch(() => {
    playing.value = false;
    update({ fork: at, time: at, colour: undefined });
  });
  // The card may open far from the button, so the view and the keyboard are brought to it.
  requestAnimationFrame(() =>
    document.querySelector<HTMLElement>('.what-if :is(.control :is(select, input), .deploy)')?.focus(),
  );
}

/** What a parameter is in the other future unless it is changed. Another learner has its own defaults. */
function usualOf({ name, initial }: Control, { controls }: Description): string {
  const owner = controls.find((one) => one.kind === 'learner' && name.startsWith(`${one.name}.`));
  const before = owner && (view.value[`set.${owner.name}`] ?? owner.initial);
  const isSwapped = owner && (view.value[`change.${owner.name}`] ?? before) !== before;
  return isSwapped ? initial : (view.value[`set.${name}`] ?? initial);
}

export function WhatIf({ description }: { description: Description }) {
  const at = forkTime.value;
  const { forkControls } = description;
  const offered = forkControls.filter(
    ({ name, lever }) => at === 0 || lever || view.value[`change.${name}`] !== undefined,
  );
  return (
    <section class="card what-if" aria-label="What if?">
      <header>
        <h2>What if?</h2>
        <TextField
          label="from time"
          value={view.value.fork ?? ''}
          fault={faultOf('fork')}
          onCommit={(fork) => update({ fork })}
        />
        <button
          type="button"
          class="quiet"
          aria-label="End the fork"
          onClick={() => update(cleared(changePart(view.value)))}
        >
          ✕
        </button>
      </header>
      {at > until.value && <p class="fault">The run ends at time {until.value}, before the futures part.</p>}
      <p class="note">
        Change something to see both futures. Chance treats every agent alike in each.
        {offered.length < forkControls.length && ' From time 0, any parameter can differ.'}
      </p>
      {offered.map((control) => {
        const usual = usualOf(control, description);
        const change = (text: string) => {
          assign('change.', control.name, text === usual ? undefined : text);
          playFromFork();
        };
        return (
          <ControlRow
            key={control.name}
            control={control}
            usual={usual}
            value={view.value[`change.${control.name}`] ?? usual}
            fault={faultOf(`change.${control.name}`)}
            onInput={change}
          />
        );
      })}
      {(frame.value?.hasPlatform || view.value.deploy !== undefined) && <Deploy />}
    </section>
  );
}
