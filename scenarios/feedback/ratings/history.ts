import { clamp, InputError, normalizeLabel, type Random, type Table, zeros } from 'performative';
import { type Factorization, fit, predict, type Rating, rmse } from './factorization.ts';

/** What viewers really think. The platform never sees it. */
export interface Tastes {
  model: Factorization;
  /** The standard deviation of a rating around the model's. */
  noise: number;
  /** The ends of the scale. */
  worst: number;
  best: number;
}

/** The ratings that were made before the run, and the tastes behind them. */
export interface History {
  ratings: Rating[];
  titles: string[];
  tastes: Tastes;
}

// Tastes have settings of their own, so that changing the recommender's leaves the viewers as they are.
const TASTE_FACTORS = 2;
const TASTE_RIDGE = 5;
const RATINGS_EACH = 8;

export const opinion = ({ model, noise, worst, best }: Tastes, viewer: number, film: number, random: Random) =>
  clamp(random.normal(predict(model, viewer, film), noise), worst, best);

/** Each viewer has rated a few films, chosen at random, on a scale from 0 to 10. */
export function generatedHistory(
  { viewers, films, taste }: Record<'viewers' | 'films' | 'taste', number>,
  random: Random,
): History {
  const rows = (length: number, spread: number) =>
    Array.from({ length }, () => [random.normal(), ...random.normals(TASTE_FACTORS, 0, spread)]);
  const model = { mean: 5, viewers: rows(viewers, taste / Math.sqrt(TASTE_FACTORS)), films: rows(films, 1) };
  const tastes = { model, noise: 1, worst: 0, best: 10 };
  const ratings = Array.from({ length: viewers * RATINGS_EACH }, (_, row) => {
    const [viewer, film] = [Math.floor(row / RATINGS_EACH), random.index(films)];
    return { viewer, film, stars: opinion(tastes, viewer, film, random) };
  });
  return { ratings, tastes, titles: Array.from({ length: films }, (_, film) => String(film)) };
}

/** Numbers ids in order of appearance. */
function numbered(cells: string[]): { ids: number[]; names: string[] } {
  const names = [...new Set(cells)];
  const numbers = new Map(names.map((name, id) => [name, id]));
  return { names, ids: cells.map((cell) => numbers.get(cell) ?? 0) };
}

export function readHistory(
  table: Table,
  columns: Record<'viewer' | 'film' | 'rating', string>,
  random: Random,
): History {
  const idColumns = [columns.viewer, columns.film];
  const rows = table.read({ labels: idColumns, numbers: [columns.rating] });
  const [viewers, films] = idColumns.map((_, column) => numbered(rows.map(({ labels }) => labels[column])));
  const ratings = rows.map(({ numbers }, row) => ({
    viewer: viewers.ids[row],
    film: films.ids[row],
    stars: numbers[0],
  }));
  const scale = Float64Array.from(ratings, ({ stars }) => stars).sort();
  const [worst, best] = [scale[0], scale[scale.length - 1]];
  if (worst === best) {
    throw new InputError(
      `${table.source}: every rating in column "${columns.rating}" is ${best}, which tells nothing of tastes. Choose with --set rating=….`,
    );
  }
  const shape = { viewers: viewers.names.length, films: films.names.length, factors: TASTE_FACTORS };
  const model = fit(ratings, shape, TASTE_RIDGE, random);
  return { ratings, titles: films.names, tastes: { model, noise: rmse(model, ratings), worst, best } };
}

/** The films on offer: those with the most ratings. */
export function mostRated({ ratings, titles }: History, count: number): number[] {
  const counts = zeros(titles.length);
  for (const { film } of ratings) counts[film]++;
  return [...titles.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, count);
}

/** The film with this title, or for no title one of middling quality. */
export function filmCalled(title: string, catalogue: number[], { titles, tastes }: History): number {
  const quality = (film: number) => tastes.model.films[film][0];
  if (title === '') return catalogue.toSorted((a, b) => quality(a) - quality(b))[catalogue.length >> 1];
  const found = catalogue.find((film) => titles[film] === normalizeLabel(title));
  if (found !== undefined) return found;
  const some = catalogue.slice(0, 5).map((film) => titles[film]);
  throw new InputError(
    `"${title}" is not among the ${catalogue.length} films on offer. Raise --set films=…, or choose a favourite such as: ${some.join(', ')}.`,
  );
}
