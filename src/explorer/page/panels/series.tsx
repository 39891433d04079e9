import { formatNumber } from '../../../charts/text.ts';
import type { Panel } from '../../worker/series-charts.ts';
import { Figure } from './figure.tsx';
import { withExhibit } from './studies/exhibit.tsx';
import { useWidth } from './use-width.ts';

/** The first chart answers the scenario's question, so it is the largest. Its height goes by the number of charts. */
const LEAD_HEIGHTS = [380, 215, 230];
const OTHER_HEIGHT = 165;
/** In a narrower card, as on a phone, two charts fit the screen: the first, and a strip of the rest that scrolls. */
const WIDE = 390;
const NARROW_LEAD_HEIGHTS = [240, 165];
const STRIP_HEIGHT = 145;

export function SeriesPanels({ panels: plain }: { panels: readonly Panel[] }) {
  const panels = plain.map(withExhibit);
  const charted = panels.filter(({ isConstant, elsewhere }) => !isConstant && !elsewhere);
  // One row is enough for a number that is recorded twice under one label.
  const rowOf = ({ chart, elsewhere }: Panel) => `${chart.title} ${elsewhere}`;
  const others = new Map(panels.filter((panel) => !charted.includes(panel)).map((panel) => [rowOf(panel), panel]));
  const [ref, width] = useWidth<HTMLElement>();
  const isStrip = width < WIDE;
  const [leadHeights, otherHeight] = isStrip ? [NARROW_LEAD_HEIGHTS, STRIP_HEIGHT] : [LEAD_HEIGHTS, OTHER_HEIGHT];
  const leadHeight = leadHeights[Math.min(charted.length, leadHeights.length) - 1];
  const [lead, ...rest] = charted.map(({ name, chart, latest }, index) => (
    <Figure key={name} chart={chart} height={index === 0 ? leadHeight : otherHeight}>
      <Latest series={name} values={latest} />
    </Figure>
  ));
  return (
    <section class="card series" aria-label="Series" ref={ref}>
      {lead}
      {rest.length > 0 && <div class={isStrip ? 'strip' : 'charts'}>{rest}</div>}
      {isStrip && rest.length > 1 && <p class="note">Swipe for {rest.length - 1} more →</p>}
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
