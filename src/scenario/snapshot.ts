import { copy } from '../kernel/copy.ts';
import { InputError } from '../kernel/errors.ts';
import { copyOfSeries, type Series } from '../kernel/recording/series.ts';
import type { Contents } from '../kernel/world.ts';
import { DIVERGED } from '../math/bounds.ts';
import { digestOf } from './digest.ts';
import type { ResultData } from './result.ts';

type Snapshot = Pick<ResultData, 'digest' | 'series' | 'summary' | 'diverged' | 'unfed' | 'outcomes' | 'biographies'>;

/** Copies out of a world what a result keeps, so that stepping on does not change it. */
export function snapshot(contents: Contents, withOutcomes: boolean): Snapshot {
  for (const audit of contents.audits) audit();
  const entries = [...contents.series.items].map(([name, one]) => [name, copyOfSeries(one)] as const);
  const series = Object.fromEntries(entries);
  const recorded = entries.filter(([, { values }]) => values.length > 0);
  const unrecorded = [...contents.platforms.items.values()].flatMap(({ diverged }) =>
    diverged && !Object.hasOwn(series, diverged.series) ? [{ ...diverged }] : [],
  );
  const [diverged] = [...entries.flatMap(([name, one]) => divergence(name, one)), ...unrecorded].sort(
    (a, b) => a.time - b.time,
  );
  const unfed = [...contents.platforms.items].filter(([, { isUnfed }]) => isUnfed).map(([name]) => name);
  return {
    digest: digestOf(series),
    series,
    summary: Object.fromEntries(recorded.map(([name, { values }]) => [name, values[values.length - 1]])),
    ...(diverged && { diverged }),
    ...(unfed.length > 0 && { unfed }),
    ...(withOutcomes && { outcomes: outcomes(contents) }),
    ...(contents.followed.size > 0 && { biographies: biographies(contents) }),
  };
}

function divergence(series: string, { times, values }: Series): { series: string; time: number }[] {
  const isHuge = (number: number) => Math.abs(number) > DIVERGED;
  const position = values.findIndex((value) => (typeof value === 'number' ? isHuge(value) : value.some(isHuge)));
  return position < 0 ? [] : [{ series, time: times[position] }];
}

function outcomes({ rosters }: Contents): ResultData['outcomes'] {
  return Object.fromEntries(
    [...rosters.items].map(([name, roster]) => [
      name,
      Object.fromEntries(roster.living().map((id) => [roster.identity(id), copy({ ...roster.agents[id] })])),
    ]),
  );
}

function biographies({ followed, rosters }: Contents): ResultData['biographies'] {
  return [...followed].flatMap(([population, byId]) =>
    [...byId].map(([id, entries]) => {
      const { length } = rosters.get(population).agents;
      if (id in rosters.get(population).agents) return { population, id, entries: copy(entries) };
      throw new InputError(`Cannot follow ${population} #${id}: their ids run from 0 to ${length - 1}.`);
    }),
  );
}
