import { useMemo } from 'preact/hooks';
import type { Loop } from '../../../../scenario/loop/words.ts';
import { playing } from '../../state/state.ts';
import { useWidth } from '../use-width.ts';
import { LINE_HEIGHT, linesOf, placesOf } from './layout.ts';

type Places = ReturnType<typeof placesOf>;

export function Diagram({ loop }: { loop: Loop }) {
  const [ref, room] = useWidth<HTMLDivElement>();
  const { boxes, arrows } = loop;
  const shape = JSON.stringify([boxes, arrows.map(({ from, to, traffic }) => [from, to, traffic])]);
  const places = useMemo(() => (room > 0 && boxes.length > 0 ? placesOf(loop, room) : undefined), [shape, room]);
  const scrolls = places && places.width * places.scale > room + 1;
  return (
    <div
      class={playing.value ? 'diagram playing' : 'diagram'}
      ref={ref}
      style={{ containIntrinsicInlineSize: `${Math.ceil(places?.leastWidth ?? 0)}px` }}
      tabIndex={scrolls ? 0 : undefined}
    >
      {scrolls && <p class="note">Scroll sideways for the rest.</p>}
      {places && (
        <svg
          role="img"
          aria-label="A diagram of the loop, which the next list gives in words"
          viewBox={`0 0 ${places.width} ${places.height}`}
          width={Math.floor(places.width * places.scale)}
          height={Math.floor(places.height * places.scale)}
        >
          <marker
            id="arrowhead"
            viewBox="0 0 10 10"
            refX="9"
            refY="5"
            markerUnits="userSpaceOnUse"
            markerWidth="9"
            markerHeight="9"
            orient="auto"
          >
            <path d="M0,0L10,5L0,10z" />
          </marker>
          {arrows.map((arrow, at) => (
            <Shaft key={at} {...arrow} path={places.arrows[at].path} />
          ))}
          {arrows.map(({ label, isIdle }, at) => (
            <Lines key={at} {...places.arrows[at]} class={isIdle ? 'traffic idle' : 'traffic'} lines={linesOf(label)} />
          ))}
          {boxes.map((box, at) => (
            <Box key={box.id} box={box} place={places.boxes[at]} />
          ))}
        </svg>
      )}
    </div>
  );
}

/** Its width grows with the logarithm of its traffic. */
const Shaft = ({ path, traffic, count, isIdle }: Loop['arrows'][number] & { path: string }) => (
  <g class={`arrow ${traffic}${isIdle ? ' idle' : ''}`}>
    <path
      d={path}
      stroke-width={traffic === 'variables' ? 2 : 1 + Math.log10(1 + count) / 3}
      marker-end="url(#arrowhead)"
    />
    {count > 1 && <path class="pulse" d={path} />}
  </g>
);

function Box({ box, place: { x, y, width, height } }: { box: Loop['boxes'][number]; place: Places['boxes'][number] }) {
  const { kind, label, notes, gaps } = box;
  const isRound = kind === 'channel' || kind === 'signal' || kind === 'inbox';
  return (
    <g class={`box ${kind}${gaps.length > 0 ? ' loose' : ''}`}>
      <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={isRound ? 20 : 5} />
      <Lines x={x} y={y} lines={[label, ...notes, ...gaps]} firstGap={1 + notes.length} />
    </g>
  );
}

interface LinesProps {
  x: number;
  y: number;
  lines: readonly string[];
  class?: string;
  /** Lines from this one on say what is unconnected. */
  firstGap?: number;
}

const Lines = ({ x, y, lines, class: kind, firstGap = Infinity }: LinesProps) => (
  <text class={kind}>
    {lines.map((line, at) => (
      <tspan
        key={at}
        x={x}
        y={y + LINE_HEIGHT * (at - (lines.length - 1) / 2)}
        class={at >= firstGap ? 'gap' : undefined}
      >
        {line}
      </tspan>
    ))}
  </text>
);
