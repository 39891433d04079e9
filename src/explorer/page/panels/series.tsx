import { formatNumber } from '../../../charts/text.ts';
import type { Panel } from '../../worker/series-charts.ts';
import { Figure } from './figure.tsx';
import { withExhibit } from './studies/exhibit.tsx';

/** By the number of charts, so that they stand beside the agents. More than three go in two columns. */
const HEIGHTS = [420, 205, 135, 190, 135];

export function SeriesPanels({ panels: plain }: { panels: readonly Panel[] }) {
  const panels = plain.map(withExhibit);
  const charted = panels.filter(({ isConstant, elsewhere }) => !isConstant && !elsewhere);
  // One row is enough for a number that is recorded twice under one label.
  const rowOf = ({ chart, elsewhere }: Panel) => `${chart.title} ${elsewhere}`;
  const others = new Map(panels.filter((panel) => !charted.includes(panel)).map((panel) => [rowOf(panel), panel]));
  const height = HEIGHTS[Math.min(charted.length, HEIGHTS.length) - 1];
  return (
    <section class={`card series ${charted.length > 3 ? 'many' : ''}`} aria-label="Series">
      {charted.map(({ name, chart, latest }) => (
        <Figure key={name} chart={chart} height={height}>
          <Latest series={name} values={latest} />
        </Figure>
      ))}
      {[...others.values()].map(({ name, chart, latest, elsewhere }) => (
        <figure key={name} class="constant" aria-label={chart.title}>
          <figcaption>
            <h3>{chart.title}</h3>
            <Latest series={name} values={latest} />
            <span class="note">{elsewhere ?? 'unchanged'}</span>
          </figcaption>
        </figure>
      ))}
      {panels.length === 0 && <p class="note">Nothing is recorded. Call world.record(name, stream) in setup.</p>}
    </section>
  );
}

/** A list's values are left to its chart. */
const Latest = ({ series, values }: { series: string; values: Panel['latest'] }) =>
  values.map(
    (value, future) =>
      [value].flat().length === 1 && (
        <data key={future} data-series={series} value={String(value)} class={future > 0 ? 'changed' : ''}>
          {formatNumber(Number(value))}
        </data>
      ),
  );
