// The tabs below the run: the cobweb plot, response curve and risk curve (`landscape.tsx`), a two-parameter phase
// diagram (`phase.tsx`), expected risk, bands over seeds and Sobol indices (`many-runs.tsx`), and checks of the
// scenario's claims (`claims.tsx`), one case of which `exhibit.tsx` shows above the run.
// Read `futures.tsx` next, through which each shows both sides of a fork.

import type { Description } from '../../../worker/describe.ts';
import { frame } from '../../state/player.ts';
import { update, view } from '../../state/state.ts';
import { numericControls } from './choices.tsx';
import { Claims } from './claims.tsx';
import { Cobweb, Landscape } from './landscape.tsx';
import { Drivers, ExpectedRisk, OverSeeds } from './many-runs.tsx';
import { PhaseDiagram } from './phase.tsx';

/** Whatever applies to the scenario beyond one run. Only the open one does any work, and the first needs none. */
export function Studies({ description }: { description: Description }) {
  const numbers = numericControls(description).length;
  const hasPlatform = frame.value?.hasPlatform;
  const studies = [
    { id: 'cobweb', title: 'Cobweb', Body: Cobweb, applies: true },
    { id: 'risk', title: 'Response and risk', Body: Landscape, applies: hasPlatform },
    {
      id: 'expected',
      title: 'Expected risk',
      Body: ExpectedRisk,
      applies: hasPlatform && !description.guide.predictions?.length,
    },
    { id: 'seeds', title: 'Over seeds', Body: OverSeeds, applies: true },
    { id: 'phase', title: 'Phase diagram', Body: PhaseDiagram, applies: numbers > 1 },
    { id: 'sobol', title: 'What drives it', Body: Drivers, applies: numbers > 0 },
    { id: 'claims', title: 'Claims', Body: Claims, applies: description.claims.length > 0 },
  ].filter(({ applies }) => applies);
  const chosen = studies.find(({ id }) => id === (view.value.study ?? description.guide.view?.study)) ?? studies[0];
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
