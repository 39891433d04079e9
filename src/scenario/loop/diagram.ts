// The feedback loop of a scenario, as a graph. This file reduces a run's trace to what bears on agents and platforms,
// and notes what is left unconnected.
// Read `survey.ts` next: it makes the trace, and finds what passes through plain variables. `words.ts` names the result.

import type { Flow, Part, PartKind, Trace, Traffic } from '../../kernel/recording/trace.ts';

/** `to` was found to behave differently without `from`, though nothing that is traced connects them. */
export interface Influence {
  readonly from: string;
  readonly to: string;
}

/** A pilot run's findings. */
export interface Survey {
  readonly trace: Trace;
  readonly influences: readonly Influence[];
  /** How far the pilot ran. */
  readonly time: number;
  readonly failure?: string;
}

export interface Arrow extends Influence {
  readonly traffic: Traffic | 'variables';
  /** Always 0 for `variables`, whose use cannot be counted. */
  readonly count: number;
  /** It is wired, but has carried nothing in the pilot or the live run. */
  readonly isIdle: boolean;
}

/** What is unconnected about a part. */
export type Gap = 'unsent' | 'unread' | 'ignored' | 'unfed' | 'unseen' | 'inert';

export interface Box extends Part {
  readonly gaps: readonly Gap[];
  /** A channel that leads only to the recorded series. */
  readonly isOnlyRecorded: boolean;
  /** A population whose members read one another. */
  readonly readsItself: boolean;
}

export interface Diagram {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

const ACTORS: readonly PartKind[] = ['population', 'platform', 'collective', 'hook'];

/** All that can be reached from `starts` by one arrow or more. */
export function reachedFrom(starts: readonly string[], arrows: readonly Influence[]): Set<string> {
  const [reached, frontier] = [new Set<string>(), new Set(starts)];
  for (const id of frontier) {
    for (const { to } of arrows.filter(({ from }) => from === id)) {
      reached.add(to);
      frontier.add(to);
    }
  }
  return reached;
}

const leadingTo = (ends: readonly string[], arrows: readonly Influence[]) =>
  reachedFrom(
    ends,
    arrows.map(({ from, to }) => ({ from: to, to: from })),
  );

/** Arrows with the same ends and traffic become one. */
function merged(arrows: readonly Arrow[]): Arrow[] {
  const byEnds = new Map<string, Arrow>();
  for (const arrow of arrows) {
    const key = JSON.stringify([arrow.from, arrow.to, arrow.traffic]);
    const { count = 0, isIdle = true } = byEnds.get(key) ?? {};
    byEnds.set(key, { ...arrow, count: count + arrow.count, isIdle: isIdle && arrow.isIdle });
  }
  return [...byEnds.values()];
}

/** The parts that act, whatever leads to them, and channels that look as if they were meant to. */
export function relevantParts(parts: readonly Part[], arrows: readonly Omit<Arrow, 'count'>[]): Set<string> {
  const idsOf = (...kinds: PartKind[]) => parts.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  const sourcesOf = (id: string) => arrows.filter(({ to }) => to === id).map(({ from }) => from);
  // A lever that nothing moves is a constant.
  const constants = idsOf('store').filter((id) => sourcesOf(id).length === 0);
  const unmoved = arrows
    .filter(({ from, traffic }) => constants.includes(from) && traffic === 'events')
    .map(({ to }) => to);
  const silent = [...constants, ...idsOf('listener').filter((id) => unmoved.includes(id))];
  const moving = arrows.filter(({ from }) => !silent.includes(from));
  const [populations, platforms] = [idsOf('population'), idsOf('platform')];
  const [acting, recorded] = [leadingTo(idsOf(...ACTORS), moving), leadingTo(idsOf('record'), moving)];
  const isRead = (id: string) =>
    moving.some(
      ({ from, to, traffic }) => from === id && (traffic === 'reads' || traffic === 'variables') && acting.has(to),
    );
  const looseEnds = idsOf('channel').filter((id) => {
    const deployers = sourcesOf(id).filter((source) => platforms.includes(source));
    if (deployers.length > 0) return !deployers.every(isRead);
    return !recorded.has(id) || sourcesOf(id).some((source) => populations.includes(source));
  });
  const ends = [...idsOf(...ACTORS), ...looseEnds];
  return new Set([...ends, ...leadingTo(ends, moving)]);
}

/** A subscription that only passes one channel's events on needs no box: its arrows start at the channel. */
function withoutRelays(parts: readonly Part[], arrows: readonly Arrow[]) {
  const relays = new Map(
    parts.flatMap(({ id, kind }) => {
      const [input, ...others] = arrows.filter(({ to }) => to === id);
      return kind === 'listener' && input && others.length === 0 ? [[id, input.from]] : [];
    }),
  );
  return {
    parts: parts.filter(({ id }) => !relays.has(id)),
    arrows: merged(
      arrows
        .filter(({ to }) => !relays.has(to))
        .map((arrow) => ({ ...arrow, from: relays.get(arrow.from) ?? arrow.from })),
    ),
  };
}

/** Samples are wired to their platform, but go to its last hook instead if that has taken every one. */
function throughHooks(parts: readonly Part[], arrows: readonly Arrow[]): Arrow[] {
  const hooks = parts.filter(({ kind }) => kind === 'hook').map(({ id }) => id);
  const platforms = parts.filter(({ kind }) => kind === 'platform').map(({ id }) => id);
  return arrows.map((arrow) => {
    if (!arrow.isIdle || !platforms.includes(arrow.to)) return arrow;
    const [last, ...others] = arrows.filter(
      ({ to, traffic, isIdle }) => to === arrow.to && traffic === 'events' && !isIdle,
    );
    return last && others.length === 0 && hooks.includes(last.from) ? { ...arrow, to: last.from } : arrow;
  });
}

export const arrowOf = (flow: Flow): Arrow => ({ ...flow, isIdle: flow.count === 0 });

/** The loop that a pilot run found, with the traffic of a `live` run and whatever else has turned up in that. */
export function diagramOf({ trace, influences }: Survey, live: Trace = trace): Diagram {
  const everyPart = [...new Map([...trace.parts, ...live.parts].map((part) => [part.id, part])).values()];
  const everyArrow = merged([
    ...trace.flows.map((flow) => ({ ...arrowOf(flow), count: 0 })),
    ...live.flows.map(arrowOf),
    ...influences.map((ends): Arrow => ({ ...ends, traffic: 'variables', count: 0, isIdle: false })),
  ]);
  const relevant = relevantParts(everyPart, everyArrow);
  const { parts, arrows } = withoutRelays(
    everyPart.filter(({ id }) => relevant.has(id)),
    throughHooks(everyPart, everyArrow).filter(({ from, to }) => relevant.has(from) && relevant.has(to) && from !== to),
  );
  const recorded = leadingTo(
    everyPart.filter(({ kind }) => kind === 'record').map(({ id }) => id),
    everyArrow,
  );
  const active = arrows.filter(({ isIdle }) => !isIdle);
  const populations = parts.filter(({ kind }) => kind === 'population');
  // The end of a round tells nobody the model.
  const roundEnds = parts.filter(({ kind, name }) => kind === 'signal' && name === 'round ends').map(({ id }) => id);
  const seen = leadingTo(
    populations.map(({ id }) => id),
    active.filter(({ to }) => !roundEnds.includes(to)),
  );

  const boxes = parts.map((part): Box => {
    const { id, kind, wakes } = part;
    const isFed = active.some(({ to, traffic }) => to === id && (traffic === 'events' || kind === 'population'));
    const isDeadEnd = kind === 'channel' && !arrows.some(({ from }) => from === id);
    const hasSubscribers = everyArrow.some(({ from }) => from === id);
    const gaps: Record<Gap, boolean> = {
      unsent: (kind === 'channel' || kind === 'inbox') && !isFed,
      unread: isDeadEnd && !hasSubscribers,
      ignored: isDeadEnd && hasSubscribers && isFed && !recorded.has(id),
      unfed: kind === 'platform' && !isFed,
      unseen: kind === 'platform' && !seen.has(id),
      inert: kind === 'population' && !isFed && !wakes,
    };
    return {
      ...part,
      gaps: (Object.keys(gaps) as Gap[]).filter((gap) => gaps[gap]),
      isOnlyRecorded: isDeadEnd && recorded.has(id),
      readsItself:
        kind === 'population' &&
        everyArrow.some(({ from, to, traffic }) => from === id && to === id && traffic === 'reads'),
    };
  });
  return { boxes, arrows };
}
