import { formatNumber } from '../../charts/text.ts';
import type { Panel } from '../worker/series-charts.ts';
import { Figure } from './figure.tsx';

/** Each chart is as tall as lets the first few stand beside the agents. */
const heightFor = (count: number) => (count === 1 ? 420 : count === 2 ? 215 : 170);

export const SeriesPanels = ({ panels }: { panels: readonly Panel[] }) => (
  <section class={`card series ${panels.length > 3 ? 'many' : ''}`} aria-label="Series">
    {panels.map(({ chart, latest }) => (
      <Figure key={chart.title} chart={chart} height={heightFor(panels.length)}>
        {latest.map(
          (value, future) =>
            [value].flat().length === 1 && (
              <data key={future} value={String(value)} class={future > 0 ? 'changed' : ''}>
                {formatNumber(Number(value))}
              </data>
            ),
        )}
      </Figure>
    ))}
    {panels.length === 0 && <p class="note">Nothing is recorded. Call world.record(name, stream) in setup.</p>}
  </section>
);
