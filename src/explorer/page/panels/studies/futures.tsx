import { computed } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { type Chart, extent, heightsOf } from '../../../../charts/chart.ts';
import { FUTURES } from '../../../../charts/palette.ts';
import type { View } from '../../../view.ts';
import type { Findings } from '../../../worker/studies/futures.ts';
import { forkView, runView } from '../../state/player.ts';
import { Figure } from '../figure.tsx';

/** The view of each future: the run and, once a fork changes something, the other. */
export const futures = computed((): View[] => {
  const [baseline, changed] = [runView.value, forkView.value];
  const isChanged = Object.keys(changed).some((field) => field !== 'fork' && !(field in baseline));
  return isChanged && changed.fork !== undefined ? [baseline, changed] : [baseline];
});

/** Names a study's work, so that what it found outlives its tab. */
export const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);

/** What a study found of each future: side by side and under their names, if there are two. */
export function EachFuture({ children }: { children: readonly ComponentChildren[] }) {
  if (children.length < 2) return <div class="future">{children}</div>;
  return (
    <div class="figures">
      {FUTURES.map(({ label, meaning }, future) => (
        // biome-ignore lint/a11y/useSemanticElements: a fieldset is for controls, and a section would repeat a landmark
        <div key={label} class={`future ${meaning}`} role="group" aria-label={label}>
          <p class="name">{label}</p>
          {children[future]}
        </div>
      ))}
    </div>
  );
}

/** A chart on axes that also cover its counterparts in the other future, so that the two compare by eye. */
export function onSharedAxes(chart: Chart, all: readonly (Chart | undefined)[]): Chart {
  const alike = all.filter((one) => one?.title === chart.title && one.y.scale === chart.y.scale);
  const layers = alike.flatMap((one) => one?.layers ?? []);
  const covering = (axis: Chart['x'], values: number[]) => ({
    ...axis,
    covers: extent([...(axis.covers ?? []), ...values]),
  });
  const across = layers.flatMap(({ x }) => x);
  return { ...chart, x: covering(chart.x, across), y: covering(chart.y, layers.flatMap(heightsOf)) };
}

export const Sentences = ({ children }: { children: readonly string[] }) => (
  <div class="finding">
    {children.map((sentence) => (
      <p key={sentence}>{sentence}</p>
    ))}
  </div>
);

/** The findings of a study, for each future. */
export function Found({ findings }: { findings: readonly Findings[] }) {
  const all = findings.flatMap(({ charts }) => charts);
  return (
    <EachFuture>
      {findings.map(({ sentences, charts }) => (
        <>
          <Sentences>{sentences}</Sentences>
          <div class="figures">
            {charts.map((chart) => (
              <Figure key={chart.title} chart={onSharedAxes(chart, all)} height={300} />
            ))}
          </div>
        </>
      ))}
    </EachFuture>
  );
}
