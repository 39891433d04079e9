// The explorer's inputs. They edit the `View`, from which the run is derived. This file lists a scenario's parameters
// and its suggested settings.
// Read `control.tsx` next, which picks a widget for each kind of parameter. `transport.tsx` is the playback bar,
// `what-if.tsx` sets up a fork, and `share.tsx` gives the link, the command and the CSV file.

import { toAddress, type View } from '../../view.ts';
import type { Description } from '../../worker/describe.ts';
import { faultOf, runView } from '../state/player.ts';
import { open, view } from '../state/state.ts';
import { following, isFollowing } from '../state/suggested.ts';
import { assign, ControlRow } from './control.tsx';

export const Parameters = ({ description }: { description: Description }) => (
  <section class="card" aria-label="Parameters">
    <h2>Parameters</h2>
    {description.controls.map((control) => (
      <ControlRow
        key={control.name}
        control={control}
        usual={control.initial}
        value={runView.value[`set.${control.name}`] ?? control.initial}
        fault={faultOf(`set.${control.name}`)}
        onInput={(text) => assign('set.', control.name, text === control.initial ? undefined : text)}
      />
    ))}
    {description.controls.length === 0 && <p class="note">This scenario declares none.</p>}
  </section>
);

export function Suggestions({ description: { id, suggestions, controls } }: { description: Description }) {
  if (suggestions.length === 0) return null;
  const all = [{ why: 'the defaults', options: '', view: { scenario: id } }, ...suggestions];
  const current = all.find((one) => isFollowing(one.view, runView.value, controls));
  // What the last suggestion set is expected to go. A key or another button opens the link in the browser's own way.
  const follow = (event: MouseEvent, suggested: View) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(following(suggested, view.value, controls), Object.assign({}, ...all.map((one) => one.view), current?.view));
  };
  return (
    <nav class="suggestions" aria-label="Things to try">
      <span>Try</span>
      {all.map(({ why, options, view: suggested }) => (
        <a
          key={options}
          href={toAddress(following(suggested, runView.value, controls))}
          title={options}
          aria-current={suggested === current?.view}
          onClick={(event) => follow(event, suggested)}
        >
          {why}
        </a>
      ))}
    </nav>
  );
}
