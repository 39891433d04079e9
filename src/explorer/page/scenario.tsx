import { computed } from '@preact/signals';
import { Notice, Problem } from './controls/messages.tsx';
import { Parameters } from './controls/parameters.tsx';
import { Share } from './controls/share.tsx';
import { Suggestions } from './controls/suggestions.tsx';
import { Transport } from './controls/transport.tsx';
import { WhatIf } from './controls/what-if.tsx';
import { Affected } from './panels/agents/affected.tsx';
import { Agents } from './panels/agents/agents.tsx';
import { LoopAndSource } from './panels/loop/loop.tsx';
import { SeriesPanels } from './panels/series.tsx';
import { Story } from './panels/story.tsx';
import { Exhibit } from './panels/studies/exhibit.tsx';
import { Studies } from './panels/studies/studies.tsx';
import { description, frame, isBusy, runView } from './state/player.ts';
import { GALLERY, view } from './state/state.ts';
import { NextStep } from './tour.tsx';

const isForked = computed(() => view.value.fork !== undefined);
const interventions = computed(() => frame.value?.interventions);

export function ScenarioPage() {
  const { scenario } = runView.value;
  const described = description.value?.id === scenario ? description.value : undefined;
  return (
    <main class="scenario">
      <header class="masthead">
        <nav aria-label="Breadcrumbs">
          <a href={GALLERY}>performative</a> / {scenario}
        </nav>
        <NextStep scenario={scenario} />
        <Share />
        <h1>{described?.about || scenario}</h1>
        {described && <Suggestions description={described} />}
        {described && <Story story={described.story} />}
      </header>
      <div class="bar">
        <Transport />
        <Problem />
        <Notice />
      </div>
      <div class="workbench">
        <div class="run">
          <h2 class="unseen">The run</h2>
          {interventions.value && <p class="note">{interventions.value}</p>}
          <Exhibit />
          <Live />
        </div>
        <div class="inputs">
          {described && isForked.value && <WhatIf description={described} />}
          {described && <Parameters description={described} />}
        </div>
        {described && <LoopAndSource key={`loop of ${scenario}`} scenario={described.id} />}
        {described && <Studies key={scenario} description={described} />}
      </div>
    </main>
  );
}

function Live() {
  const shown = frame.value;
  return (
    <div class="live" aria-busy={isBusy}>
      {shown?.dots && <Agents frame={shown} dots={shown.dots} />}
      <div class="outcomes">
        {shown && <SeriesPanels panels={shown.panels} />}
        {shown?.impact && shown.dots && <Affected impact={shown.impact} population={shown.dots.term.label} />}
      </div>
    </div>
  );
}
