import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Chart } from '../../../charts/chart.ts';
import { plotChart } from '../../../charts/web/plot.ts';
import { download } from '../controls/download.ts';
import { view } from '../state/state.ts';
import { useWidth } from './use-width.ts';

interface Props {
  chart: Chart;
  /** A narrow chart is drawn less tall. */
  height: number;
  /** Shown beside the title. */
  children?: ComponentChildren;
  /** Called with the index of a heat map's cell. */
  onCell?(index: number): void;
}

export function Figure({ chart, height: tallest, children, onCell }: Props) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const height = Math.min(tallest, Math.round(0.9 * width) || tallest);

  // Most frames add nothing to a chart, and comparing is far cheaper than drawing.
  useLayoutEffect(() => {
    if (width === 0) return;
    const y = { ...chart.y, label: chart.y.label === chart.title ? '' : chart.y.label };
    const figure = plotChart({ ...chart, y }, { document, width, height, titled: false });
    figure.querySelectorAll('[aria-label=cell] rect').forEach((cell, index) => {
      cell.addEventListener('click', () => onCell?.(index));
    });
    ref.current?.replaceChildren(figure);
  }, [JSON.stringify(chart), width, height]);

  const save = () => {
    const text = new XMLSerializer().serializeToString(plotChart(chart, { document }));
    download(`${view.value.scenario} ${chart.title}.svg`, 'image/svg+xml', text);
  };
  return (
    <figure aria-label={chart.title}>
      <figcaption>
        <h3>{chart.title}</h3>
        {children}
        <button type="button" class="quiet" aria-label={`Download ${chart.title} as SVG`} onClick={save}>
          SVG
        </button>
      </figcaption>
      <div class="plot" ref={ref} style={{ minHeight: height }} />
      {chart.note && <p class="note">{chart.note}</p>}
    </figure>
  );
}
