// The page's state, as Preact signals. This file holds the current `View`, and keeps it in step with the URL fragment
// and the browser's history.
// Read `player.ts` next: it requests a frame whenever the view changes, and advances time during playback. `remote.ts`
// makes remote procedure calls to a web worker, and `use-work.ts` runs long, cancellable studies in others.

import { batch, computed, effect, signal } from '@preact/signals';
import type { Payload } from '../../payload.ts';
import { cleared, type FieldName, forkPart, fromAddress, parameterOf, toAddress, type View } from '../../view.ts';

/** In milliseconds. Writes to the address are throttled, since browsers limit the rate of `replaceState`. */
const ADDRESS_DELAY = 400;

export const payload = signal<Payload>(JSON.parse(document.getElementById('payload')?.textContent ?? ''));

if (payload.value.isLive) {
  new EventSource('payloads').onmessage = ({ data }) => {
    if (data !== JSON.stringify(payload.value)) payload.value = JSON.parse(data);
  };
}

/** Those chosen from disk, by file name. They never leave the browser. */
export const tables = signal<ReadonlyMap<string, Uint8Array>>(new Map());

/** The gallery's own address, since an empty one leads home. */
export const GALLERY = '#gallery';

const addressed = () => (location.hash ? fromAddress(location.hash) : payload.value.home);

export const view = signal<View>(addressed());

/** A view that names no time plays from the start. */
export const playing = signal(view.value.time === undefined);

/** An undefined field returns to its default. */
export function update(changes: View): void {
  view.value = { ...view.value, ...changes };
}

/** Something that the page did unasked, with the view that undoes it. */
export const notice = signal<{ text: string; undo?: View } | undefined>(undefined);

/** Says which inputs of the runs `before` has and the present view lacks, other than those `expected` to go. */
function reportLosses(before: View, expected: View): void {
  const lost = Object.entries(forkPart(before)).filter(
    ([field, text]) => !(field in forkPart(view.value)) && expected[field as FieldName] !== text,
  );
  const named = lost.map(
    ([field, text]) => `${field.startsWith('change.') ? 'what if ' : ''}${parameterOf(field)} = ${text}`,
  );
  if (lost.length > 0) notice.value = { text: `No longer set: ${named.join('; ')}.`, undo: before };
}

/** Makes `changes`, and drops the fields that they leave without a meaning. */
export function replace(changes: View, orphans: View): void {
  const before = view.value;
  update({ ...cleared(orphans), ...changes });
  reportLosses(before, { ...before, ...cleared(orphans) });
}

/** Goes to another view, in a way that the browser's Back undoes. What it has in common with `expected` goes unsaid. */
export function open(next: View, expected: View = {}): void {
  const before = view.value;
  writeAddress();
  history.pushState(null, '', toAddress(next));
  arrive();
  reportLosses(before, expected);
}

function arrive(): void {
  batch(() => {
    view.value = addressed();
    playing.value = view.value.time === undefined;
    notice.value = undefined;
  });
  scrollTo(0, 0);
}

addEventListener('popstate', arrive);

let pendingWrite: number | undefined;

function writeAddress(): void {
  pendingWrite = undefined;
  if (view.value.scenario !== undefined) history.replaceState(null, '', toAddress(view.value));
}

view.subscribe(() => {
  if (pendingWrite === undefined) pendingWrite = window.setTimeout(writeAddress, ADDRESS_DELAY);
});

effect(() => {
  document.title = [view.value.scenario, 'performative'].filter(Boolean).join(' · ');
});

/** A part of the view that notifies only when that part changes. */
export function watch(part: (view: View) => View) {
  const address = computed(() => toAddress(part(view.value)));
  return computed(() => fromAddress(address.value));
}
