// The explorer's inputs. They edit the `View`, from which the run is derived. This file lists a scenario's parameters
// and its suggested settings.
// Read `control.tsx` next, which picks a widget for each kind of parameter. `transport.tsx` is the playback bar,
// `what-if.tsx` sets up a fork, and `share.tsx` gives the link, the command and the CSV file.

import { toAddress } from '../../view.ts';
import type { Description } from '../../worker/describe.ts';
import { runView } from '../state/player.ts';
import { update } from '../state/state.ts';
import { ControlRow, setting } from './control.tsx';

export const Parameters = ({ description }: { description: Description }) => (
  <section class="card" aria-label="Parameters">
    <h2>Parameters</h2>
    {description.controls.map((control) => (
      <ControlRow
        key={control.name}
        control={control}
        usual={control.initial}
        value={runView.value[`set.${control.name}`] ?? control.initial}
        onInput={(text) => update(setting('set.', control.name, text === control.initial ? undefined : text))}
      />
    ))}
    {description.controls.length === 0 && <p class="note">This scenario declares none.</p>}
  </section>
);

export function Suggestions({ description: { id, suggestions } }: { description: Description }) {
  if (suggestions.length === 0) return null;
  const all = [{ why: 'the defaults', options: '', view: { scenario: id } }, ...suggestions];
  const sorted = (address: string) => address.slice(1).split('&').sort().join();
  return (
    <nav class="suggestions" aria-label="Things to try">
      <span>Try</span>
      {all.map(({ why, options, view }) => (
        <a
          key={options}
          href={toAddress(view)}
          title={options}
          aria-current={sorted(toAddress(view)) === sorted(toAddress(runView.value))}
        >
          {why}
        </a>
      ))}
    </nav>
  );
}
