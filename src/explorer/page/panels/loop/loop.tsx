// The card that shows a scenario's feedback loop beside its source. A pilot run in a worker of its own gives the loop's
// shape, and each frame its traffic.
// Read `layout.ts` next, which places the boxes; `diagram.tsx` draws them.

import { useRef } from 'preact/hooks';
import { diagramOf } from '../../../../scenario/loop/diagram.ts';
import { inWords, type Loop } from '../../../../scenario/loop/words.ts';
import { toAddress } from '../../../view.ts';
import { WorkStatus } from '../../controls/work-status.tsx';
import { forkView, frame } from '../../state/player.ts';
import type { Output } from '../../state/remote.ts';
import { useWork } from '../../state/use-work.ts';
import { Diagram } from './diagram.tsx';
import { Source } from './source.tsx';

export function LoopAndSource({ scenario }: { scenario: string }) {
  return (
    <div class="anatomy">
      <LoopCard />
      <Source scenario={scenario} />
    </div>
  );
}

function LoopCard() {
  const [shown, asked] = [frame.value, forkView.value];
  const work = useWork<Output<'loop'>>(
    shown && (({ spawn }) => spawn().call('loop', asked)),
    [asked, Boolean(shown)],
    `loop ${toAddress(asked)}`,
  );
  // The last diagram stays, dimmed, so that the page does not jump whenever a slider moves.
  const latest = useRef(work.output);
  latest.current = work.error === undefined ? (work.output ?? latest.current) : undefined;
  const found = shown && latest.current;
  const loop = found && inWords(diagramOf(found.survey, shown.trace), found.guide);
  return (
    <section class="card loop" aria-label="The loop" data-current={Boolean(work.output)}>
      <h2>The loop{shown?.impact && ', in the what-if future'}</h2>
      {!found && <WorkStatus work={work} />}
      {loop && <Diagram loop={loop} />}
      {loop && <InWords loop={loop} />}
      {loop && <p class="note">{caption(loop, shown.time, found.survey.time, shown.until)}</p>}
    </section>
  );
}

function caption({ boxes, arrows }: Loop, time: number, known: number, until: number): string {
  if (boxes.length === 0) return 'There is no population, platform or channel.';
  const has = (...kinds: string[]) => arrows.some(({ traffic }) => kinds.includes(traffic));
  return [
    `Arrows count what has passed by time ${time}.`,
    has('reads', 'replies') && 'Along a dashed one, the receiver looks or asks.',
    has('variables') && 'A dotted one runs through plain variables: without its source, the receiver acts differently.',
    known < until &&
      boxes.some(({ gaps }) => gaps.length > 0) &&
      `Remarks in italics rest on a pilot run to time ${known}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The diagram for a screen reader. */
function InWords({ loop: { boxes, arrows } }: { loop: Loop }) {
  const nameOf = (id: string) => boxes.find((box) => box.id === id)?.label;
  return (
    <ul class="for-reading" aria-label="The loop in words">
      {boxes.map(({ id, label, notes, gaps }) => {
        const outgoing = arrows
          .filter(({ from }) => from === id)
          .map((arrow) => `To ${nameOf(arrow.to)}: ${arrow.label}.`);
        return <li key={id}>{[`${[label, ...notes, ...gaps].join('; ')}.`, ...outgoing].join(' ')}</li>;
      })}
    </ul>
  );
}
