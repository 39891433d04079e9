import { computed } from '@preact/signals';
import { toAddress } from '../view.ts';
import { Parameters, Suggestions } from './controls/parameters.tsx';
import { Share } from './controls/share.tsx';
import { Transport } from './controls/transport.tsx';
import { WhatIf } from './controls/what-if.tsx';
import { Affected } from './panels/agents/affected.tsx';
import { Agents } from './panels/agents/agents.tsx';
import { SeriesPanels } from './panels/series.tsx';
import { Studies } from './panels/studies/studies.tsx';
import { description, frame, isBusy, problem, runView } from './state/player.ts';
import { GALLERY, payload, view } from './state/state.ts';

const isForked = computed(() => view.value.fork !== undefined);

export function ScenarioPage() {
  const { scenario, interventions } = runView.value;
  const described = description.value?.id === scenario ? description.value : undefined;
  return (
    <>
      <header class="masthead">
        <nav aria-label="Breadcrumbs">
          <a href={GALLERY}>performative</a> / {scenario}
        </nav>
        <Share />
        <h1>{described?.about || scenario}</h1>
        {described && <Suggestions description={described} />}
      </header>
      <div class="workbench">
        <main>
          <Transport />
          <Problem />
          {interventions && <p class="note">This run includes the interventions {interventions}</p>}
          <Live />
        </main>
        <aside>
          {described && isForked.value && <WhatIf description={described} />}
          {described && <Parameters description={described} />}
        </aside>
        {described && <Studies key={scenario} description={described} />}
      </div>
    </>
  );
}

function Problem() {
  const message = payload.value.failure ?? problem.value;
  if (!message) return null;
  return (
    <div class="problem" role="alert">
      <pre>{message}</pre>
      <a href={toAddress({ scenario: runView.value.scenario })}>Back to the defaults</a>
    </div>
  );
}

function Live() {
  const shown = frame.value;
  return (
    <div class="live" aria-busy={isBusy}>
      {shown?.dots && <Agents frame={shown} dots={shown.dots} />}
      <div class="outcomes">
        {shown && <SeriesPanels panels={shown.panels} />}
        {shown?.impact && shown.dots && <Affected impact={shown.impact} population={shown.dots.population} />}
      </div>
    </div>
  );
}
