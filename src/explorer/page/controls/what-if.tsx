import { batch } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { prefixed, settingsIn, type View } from '../../view.ts';
import type { Description } from '../../worker/describe.ts';
import { description, stepSize, time, until } from '../state/player.ts';
import { playing, update, view } from '../state/state.ts';
import { ControlRow, setting } from './control.tsx';
import { TextField } from './fields.tsx';

function forgetChanges(isKept: (name: string) => boolean = () => false): View {
  const names = Object.keys(settingsIn(view.value, 'change.')).filter((name) => !isKept(name));
  return prefixed(Object.fromEntries(names.map((name) => [name, undefined])), 'change.');
}

/** Forks at the start of this round or, if the run is over, half-way. Without a lever, only the start will do. */
export function beginFork(): void {
  const moment = time.value < until.value ? time.value : until.value / 2;
  const hasLevers = description.value?.controls.some(({ lever }) => lever);
  const at = String(hasLevers ? Math.floor(moment / stepSize.value) * stepSize.value : 0);
  batch(() => {
    playing.value = false;
    update({ fork: at, time: at, colour: undefined });
  });
}

export function WhatIf({ description: { forkControls } }: { description: Description }) {
  const card = useRef<HTMLElement>(null);
  // On a phone the card opens far below the button, so the view and the keyboard are brought to it.
  useEffect(() => {
    if (time.value === Number(view.value.fork))
      card.current?.querySelector<HTMLElement>('.control :is(select, input)')?.focus();
  }, []);
  const at = Number(view.value.fork);
  const levers = forkControls.filter(({ lever }) => lever);
  const isLever = (name: string) => levers.some((lever) => lever.name === name);
  const change = (name: string, text: string | undefined) => {
    update(setting('change.', name, text));
    if (time.value <= at) playing.value = true;
  };
  return (
    <section class="card what-if" aria-label="What if?" ref={card}>
      <header>
        <h2>What if?</h2>
        <TextField
          label="from time"
          value={view.value.fork ?? ''}
          onCommit={(fork) => update({ fork, ...(Number(fork) > 0 && forgetChanges(isLever)) })}
        />
        <button
          type="button"
          class="quiet"
          aria-label="End the fork"
          onClick={() => update({ fork: undefined, ...forgetChanges() })}
        >
          ✕
        </button>
      </header>
      <p class="note">
        Change something to see both futures. Every agent has the same luck in each.
        {at > 0 && levers.length < forkControls.length && ' From time 0, any parameter can differ.'}
        {at === 0 && levers.length === 0 && ' This scenario has no levers, so they part at time 0.'}
      </p>
      {(at > 0 ? levers : forkControls).map((control) => {
        const usual = view.value[`set.${control.name}`] ?? control.initial;
        return (
          <ControlRow
            key={control.name}
            control={control}
            usual={usual}
            value={view.value[`change.${control.name}`] ?? usual}
            onInput={(text) => change(control.name, text === usual ? undefined : text)}
          />
        );
      })}
    </section>
  );
}
