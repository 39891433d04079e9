import { columns, formatNumber, type Line, styled } from '../../charts/text.ts';
import { InputError, messageOf, RunError } from '../../kernel/errors.ts';
import { guideOf } from '../../scenario/guide/guide.ts';
import { diagramOf } from '../../scenario/loop/diagram.ts';
import { survey } from '../../scenario/loop/survey.ts';
import { inWords, type Loop } from '../../scenario/loop/words.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';

type Found = Loop & { time: number; failure?: string };

/** Up to `until` if that is given, and else from a pilot run. A scenario that cannot be set up can still be described. */
export function loopOf(scenario: Scenario, options: RunOptions): Found {
  try {
    const found = survey(scenario, options, options.until !== undefined);
    return {
      time: found.time,
      failure: found.failure,
      ...inWords(diagramOf(found), guideOf(scenario, options.params)),
    };
  } catch (error) {
    if (!(error instanceof InputError || error instanceof RunError)) throw error;
    return { time: 0, failure: messageOf(error instanceof RunError ? error.cause : error), boxes: [], arrows: [] };
  }
}

/** One row for each arrow, and then whatever is left unconnected. */
export function showLoop({ boxes, arrows, time, failure }: Found): Line[] {
  const names = new Map(
    boxes.map(({ id, kind, label }) => {
      const isPlain = kind === 'channel' || kind === 'signal' || kind === 'inbox' || kind === 'store';
      return [id, isPlain ? styled('cyan', `(${label})`) : styled('bold', label)];
    }),
  );
  const name = (id: string) => names.get(id) ?? styled(undefined, id);
  const rows = arrows.map(({ from, to, traffic, label, isIdle }) => [
    name(from),
    traffic === 'events' ? '→' : '⇢',
    name(to),
    styled(isIdle ? 'yellow' : 'dim', label),
  ]);
  const gaps = boxes.flatMap(({ id, gaps }): Line[] =>
    gaps.length > 0 ? [['  ', name(id), styled('yellow', `: ${gaps.join(', and ')}`)]] : [],
  );
  const isAlone = ({ id, gaps }: Loop['boxes'][number]) =>
    gaps.length === 0 && !arrows.some(({ from, to }) => from === id || to === id);
  return [
    '',
    [
      styled('bold', 'The loop'),
      styled('dim', ` up to time ${formatNumber(time)}; channels and stores are in brackets`),
    ],
    ...columns(rows),
    ...boxes.filter(isAlone).map(({ id }): Line => ['  ', name(id), ': no arrows']),
    ...(boxes.length === 0 && failure === undefined ? ['  There is no population, platform or channel.'] : []),
    ...gaps,
    ...(failure === undefined ? [] : [`  The run failed: ${failure}`]),
  ];
}
