import type { Guide } from '../guide/guide.ts';
import { channelTerm, paramTerm, populationTerm, readable } from '../guide/names.ts';
import type { Arrow, Box, Diagram, Gap } from './diagram.ts';

const GAPS: Record<Gap, string> = {
  unsent: 'nothing is sent to it',
  unread: 'nobody listens',
  ignored: 'its listeners affect nobody',
  unfed: 'gets no samples',
  unseen: 'its model reaches nobody',
  inert: 'react to nothing',
};

/** `every(2)` reads "every 2 units of time". */
function clockLabel(name: string): string {
  const [, kind, time] = /^(every|at)\((.*)\)$/.exec(name) ?? [];
  if (kind === undefined) return 'timer';
  if (kind === 'at') return `at time ${Number(Number(time).toPrecision(4))}`;
  return time === '1' ? 'every unit of time' : `every ${Number(Number(time).toPrecision(4))} units of time`;
}

/** Its name, and what sort of thing it is. */
function wordsFor({ kind, name, wakes, readsItself, isOnlyRecorded }: Box, guide: Guide): [string, ...string[]] {
  switch (kind) {
    case 'population':
      return [
        populationTerm(guide, name).label,
        wakes ? 'agents on their own clocks' : 'agents',
        ...(readsItself ? ['look at one another'] : []),
      ];
    case 'platform':
      return name === 'platform' ? [name, 'learns a model'] : [readable(name), 'platform'];
    case 'collective':
      return [readable(name.replace(/^collective /, '')), 'edits its members’ samples'];
    case 'hook':
      return [readable(name), 'intercepts samples'];
    case 'store':
      return [(Object.hasOwn(guide.params ?? {}, name) ? paramTerm : channelTerm)(guide, name).label, 'shared state'];
    case 'channel':
      return [channelTerm(guide, name).label, isOnlyRecorded ? 'channel, only recorded' : 'channel'];
    case 'inbox':
      return [channelTerm(guide, name).label, 'inbox'];
    case 'signal':
      return [name, 'channel'];
    case 'clock':
      return [clockLabel(name), 'rule'];
    case 'listener':
      return [`on ${channelTerm(guide, name).label}`, 'rule'];
    default:
      return [name];
  }
}

const NOUNS = {
  events: ['event', 'events'],
  samples: ['sample', 'samples'],
  deployments: ['model', 'models'],
  updates: ['update', 'updates'],
  reads: ['look', 'looks'],
  replies: ['reply', 'replies'],
  members: ['added or removed', 'added or removed'],
  effects: ['change', 'changes'],
};

function trafficText({ traffic, count }: Arrow, from: Box, to: Box): string {
  if (traffic === 'variables') return 'through variables';
  const kindOfEvent = () => {
    if (from.kind === 'platform' && to.kind === 'channel') return 'deployments';
    if (to.kind === 'store') return 'updates';
    return ['platform', 'collective', 'hook'].includes(to.kind) ? 'samples' : 'events';
  };
  return `${count.toLocaleString('en')} ${NOUNS[traffic === 'events' ? kindOfEvent() : traffic][Number(count !== 1)]}`;
}

/** A diagram with its names, for any display. */
export function inWords({ boxes, arrows }: Diagram, guide: Guide) {
  const named = boxes.map((box) => {
    const [label, ...notes] = wordsFor(box, guide);
    return { id: box.id, kind: box.kind, label, notes, gaps: box.gaps.map((gap) => GAPS[gap]) };
  });
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const boxOf = (id: string) => byId.get(id) as Box;
  return {
    boxes: named,
    arrows: inReadingOrder(boxes, arrows).map((arrow) => ({
      ...arrow,
      label: trafficText(arrow, boxOf(arrow.from), boxOf(arrow.to)),
    })),
  };
}

export type Loop = ReturnType<typeof inWords>;

/** Depth first from the platforms, so that each arrow starts where the last one ended, as far as possible. */
function inReadingOrder(boxes: readonly Box[], arrows: readonly Arrow[]): Arrow[] {
  const ordered = new Set<Arrow>();
  const visited = new Set<string>();
  const visit = (id: string) => {
    if (visited.has(id)) return;
    visited.add(id);
    for (const arrow of arrows.filter(({ from }) => from === id)) {
      ordered.add(arrow);
      visit(arrow.to);
    }
  };
  const priority = ({ id, kind }: Box) => (kind === 'platform' ? 0 : arrows.some(({ to }) => to === id) ? 2 : 1);
  for (const { id } of boxes.toSorted((a, b) => priority(a) - priority(b))) visit(id);
  return [...ordered];
}
