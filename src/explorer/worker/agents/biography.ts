import { tell } from '../../../charts/biography/sentences.ts';
import type { Contents } from '../../../kernel/world.ts';
import type { Guide } from '../../../scenario/guide/guide.ts';

const MOST_ENTRIES = 200;

function lifeIn({ followed, rosters }: Contents, guide: Guide) {
  return [...followed].flatMap(([population, byId]) =>
    [...byId].map(([id, entries]) => ({
      identity: entries.length > 0 ? rosters.get(population).identity(id) : undefined,
      length: entries.length,
      told: tell(entries, population, guide, MOST_ENTRIES - 1).reverse(),
    })),
  );
}

/** The followed agent's life in each future, latest entry first. A long one keeps its latest entries and its first. */
export function biographiesOf(futures: readonly Contents[], guide: Guide) {
  const lives = futures.flatMap((contents) => lifeIn(contents, guide));
  const shown = lives.at(-1)?.identity;
  return lives.map(({ identity, length, told }) => {
    // Newcomers are numbered as they join, so a number may be somebody else's in the other future.
    const isAnother = identity !== undefined && shown !== undefined && identity !== shown;
    const isShared = ({ time, text }: (typeof told)[number]) =>
      lives.every((life) => life.told.some((other) => other.time === time && other.text === text));
    const entries = isAnother ? [] : told.map((entry) => ({ ...entry, differs: !isShared(entry) }));
    return { entries, omitted: isAnother ? 0 : length - told.length, isAnother };
  });
}
