import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Chart } from '../../../charts/chart.ts';
import { pixelsOf, plotChart } from '../../../charts/web/plot.ts';
import { type Readout, readoutOf } from '../../../charts/web/readout.ts';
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
  const [pixels, setPixels] = useState<ReturnType<typeof pixelsOf>>();
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const readout = pixels && pointer && readoutOf(chart, { ...pixels, ...pointer });
  /** A finger cannot hover, so its first tap on a cell only shows the value. */
  const press = useRef<{ isTouch: boolean; cellShown?: number }>({ isTouch: false });
  const choose = useRef(onCell);
  choose.current = onCell;

  // Most frames add nothing to a chart, and comparing is far cheaper than drawing.
  useLayoutEffect(() => {
    if (width === 0) return;
    const figure = plotChart(chart, { document, width, height, titled: false });
    figure.querySelectorAll('[aria-label=cell] rect').forEach((cell, index) => {
      cell.addEventListener('click', () => {
        if (!press.current.isTouch || press.current.cellShown === index) choose.current?.(index);
      });
    });
    ref.current?.replaceChildren(figure);
    setPixels(pixelsOf(figure));
  }, [JSON.stringify(chart), width, height]);

  const follow = ({ clientX, clientY }: PointerEvent) => {
    const box = ref.current?.getBoundingClientRect();
    setPointer(box && { x: clientX - box.left, y: clientY - box.top });
  };
  const onPress = (event: PointerEvent) => {
    press.current = { isTouch: event.pointerType === 'touch', cellShown: readout?.cell };
    follow(event);
  };
  // What a finger has shown stays until it touches something else.
  useLayoutEffect(() => {
    const dismiss = ({ target }: Event) => ref.current?.contains(target as Node) || setPointer(undefined);
    document.addEventListener('pointerdown', dismiss);
    return () => document.removeEventListener('pointerdown', dismiss);
  }, []);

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
      <div class="pointable">
        <div
          class="plot"
          ref={ref}
          style={{ minHeight: pixels ? 0 : `${height}px` }}
          onPointerDown={onPress}
          onPointerMove={follow}
          onPointerLeave={({ pointerType }) => pointerType === 'touch' || setPointer(undefined)}
        />
        {readout && <Values readout={readout} width={width} />}
      </div>
      {chart.note && <p class="note">{chart.note}</p>}
    </figure>
  );
}

function Values({ readout: { heading, rows, x, y }, width }: { readout: Readout; width: number }) {
  // The box keeps to the far side of the chart, clear of the finger and of what it points at.
  const side = x > width / 2 ? { left: 0 } : { right: 0 };
  return (
    <>
      <span class={y === undefined ? 'rule' : 'ring'} style={{ left: `${x}px`, top: y && `${y}px` }} />
      <div class="readout" role="tooltip" style={side}>
        <strong>{heading}</strong>
        {rows.map(({ label, text, colour }) => (
          <p key={label + text}>
            {colour && <i style={{ background: colour }} />}
            <span>{label}</span> <b>{text}</b>
          </p>
        ))}
      </div>
    </>
  );
}
