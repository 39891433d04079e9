// Shows a population with one dot for each sampled agent, as a scatter plot, a dot histogram or a network.
// Read `arrange.ts` next, which positions the dots; `swarm.ts` animates them on a canvas. `biography.tsx` lists a
// followed agent's events, and `affected.tsx` counts the agents that a fork changed.

import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../../../../math/bounds.ts';
import type { Column, Dots } from '../../../worker/agents/dots.ts';
import type { Frame } from '../../../worker/frames.ts';
import { Select } from '../../controls/fields.tsx';
import { update, view } from '../../state/state.ts';
import { useWidth } from '../use-width.ts';
import { Biography } from './biography.tsx';
import { colouringOf } from './dot-colours.ts';
import { Swarm } from './swarm.ts';

/** A canvas does not follow the page's colours by itself. */
const darkness = matchMedia('(prefers-color-scheme: dark)');
const isDark = signal(darkness.matches);
darkness.addEventListener('change', ({ matches }) => (isDark.value = matches));

const ARROWS: Record<string, number> = { ArrowRight: 1, ArrowUp: 1, Enter: 1, ArrowLeft: -1, ArrowDown: -1 };

const follow = (id: number | undefined) => update({ agent: id?.toString() });

export function Agents({ frame, dots }: { frame: Frame; dots: Dots }) {
  const { population, term, size, ids, layout, layouts, fields, x, y, colour } = dots;
  const { legend } = colouringOf(dots);
  const about = [dots.isWhatIf && 'This is the what-if future.', term.about].filter(Boolean).join(' ');
  const forgotten = { layout: undefined, x: undefined, y: undefined, colour: undefined, agent: undefined };
  return (
    <section class="card agents" aria-label="Agents">
      <header>
        <h3>
          {size.toLocaleString('en')} {term.label}
        </h3>
        {frame.populations.length > 1 && (
          <Select
            label="population"
            value={population}
            options={frame.populations}
            onChoose={(name) => update({ population: name, ...forgotten })}
          />
        )}
        <Select label="as" value={layout} options={layouts} onChoose={(chosen) => update({ layout: chosen })} />
      </header>
      {about && <p class="note">{about}</p>}
      <Canvas dots={dots} />
      <ul class="legend" aria-label="Colours">
        {colour && <li>{colour.label}:</li>}
        {legend.map(({ text, colour: background }) => (
          <li key={background + text}>
            <i style={{ background }} />
            {text}
          </li>
        ))}
      </ul>
      {frame.biographies.length > 0 && view.value.agent !== undefined && (
        <Biography
          name={`${term.member === 'agent' ? term.label : term.member} #${view.value.agent}`}
          lives={frame.biographies}
          onClose={() => follow(undefined)}
        />
      )}
      <div class="choices">
        {layout !== 'network' && (
          <Select label="across" value={x.name} options={fields} onChoose={(name) => update({ x: name })} />
        )}
        {layout === 'scatter' && (
          <Select label="up" value={y.name} options={fields} onChoose={(name) => update({ y: name })} />
        )}
        <Select
          label="colour"
          value={colour?.name ?? ''}
          options={[['', 'none'], ...fields]}
          onChoose={(name) => update({ colour: name })}
        />
      </div>
      <Meanings columns={[x, layout === 'scatter' ? y : undefined, colour]} />
      <p class="note">
        {ids.length < size && `${ids.length.toLocaleString('en')} are drawn. `}
        Click one, or use the arrow keys, to read its biography.
      </p>
    </section>
  );
}

function Meanings({ columns }: { columns: readonly (Column | undefined)[] }) {
  const meanings = new Map(columns.flatMap((column) => (column?.about ? [[column.label, column.about]] : [])));
  return (
    <ul class="note meanings">
      {[...meanings].map(([label, about]) => (
        <li key={label}>
          <b>{label}:</b> {about}
        </li>
      ))}
    </ul>
  );
}

function Canvas({ dots }: { dots: Dots }) {
  const [ref, width] = useWidth<HTMLCanvasElement>();
  const swarm = useRef<Swarm>(null);
  const followed = view.value.agent === undefined ? undefined : Number(view.value.agent);
  const height = Math.round(clamp(0.72 * width, 280, 420));

  useLayoutEffect(() => {
    if (!ref.current || width === 0) return;
    swarm.current ??= new Swarm(ref.current);
    swarm.current.show({ dots, followed, width, height });
  }, [dots, followed, width, isDark.value]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Escape') follow(undefined);
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const leftToRight = [...dots.ids.keys()]
      .sort((a, b) => dots.x.values[a] - dots.x.values[b])
      .map((at) => dots.ids[at]);
    const { length } = leftToRight;
    const stride = event.shiftKey ? Math.ceil(length / 20) : 1;
    const position = leftToRight.indexOf(followed ?? -1);
    follow(leftToRight.at(position < 0 ? length >> 1 : (position + stride * ARROWS[event.key]) % length));
  };
  return (
    <canvas
      ref={ref}
      style={{ height }}
      tabIndex={0}
      aria-label={`The ${dots.term.label} as a ${dots.layout}. The arrow keys choose one.`}
      onClick={({ offsetX, offsetY }) => follow(swarm.current?.agentAt(offsetX, offsetY))}
      onKeyDown={onKeyDown}
    />
  );
}
