// The explorer's inputs. They edit the `View`, from which the run is derived. This file lists a scenario's parameters,
// and `suggestions.tsx` its suggested runs.
// Read `control.tsx` next, which picks a widget for each kind of parameter. `transport.tsx` is the playback bar,
// `what-if.tsx` sets up a fork, and `share.tsx` gives the link, the command and the CSV file.

import type { Description } from '../../worker/describe.ts';
import { faultOf, runView } from '../state/player.ts';
import { update } from '../state/state.ts';
import { assign, ControlRow } from './control.tsx';
import { TextField } from './fields.tsx';

export const Parameters = ({ description }: { description: Description }) => (
  <section class="card parameters" aria-label="Parameters">
    <h2>Parameters</h2>
    <div class="choices">
      <TextField
        label="until"
        value={runView.value.until ?? String(description.until)}
        fault={faultOf('until')}
        onCommit={(until) => update({ until })}
      />
      <TextField
        label="seed"
        value={runView.value.seed ?? '1'}
        fault={faultOf('seed')}
        onCommit={(seed) => update({ seed })}
      />
    </div>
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
