// The tabs below the run: the cobweb plot, response curve and risk curve (`landscape.tsx`), a two-parameter phase
// diagram (`phase.tsx`), and checks of the scenario's claims (`claims.tsx`).
// Read `../figure.tsx` next, through which their charts are drawn.

import type { Description } from '../../../worker/describe.ts';
import { frame } from '../../state/player.ts';
import { update, view } from '../../state/state.ts';
import { Claims } from './claims.tsx';
import { Cobweb, Landscape } from './landscape.tsx';
import { numericControls, PhaseDiagram } from './phase.tsx';

/** Whatever applies to the scenario beyond one run. Only the open one does any work, and the first needs none. */
export function Studies({ description }: { description: Description }) {
  const studies = [
    { id: 'cobweb', title: 'Cobweb', Body: Cobweb, applies: true },
    { id: 'risk', title: 'Response and risk', Body: Landscape, applies: frame.value?.hasPlatform },
    { id: 'phase', title: 'Phase diagram', Body: PhaseDiagram, applies: numericControls(description).length > 1 },
    { id: 'claims', title: 'Claims', Body: Claims, applies: description.claims.length > 0 },
  ].filter(({ applies }) => applies);
  const chosen = studies.find(({ id }) => id === view.value.study) ?? studies[0];
  return (
    <section class="card studies" aria-label="Studies">
      <div class="tabs">
        {studies.map(({ id, title }) => (
          <button type="button" key={id} aria-pressed={id === chosen.id} onClick={() => update({ study: id })}>
            {title}
          </button>
        ))}
      </div>
      <chosen.Body description={description} />
    </section>
  );
}
