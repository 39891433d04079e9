import { logitChoice, type Random } from 'performative';
import { type Factorization, predict } from './factorization.ts';
import type { Tastes } from './history.ts';

export interface Viewer {
  /** Visits a week, on average. */
  appetite: number;
  /** The mean wait between watching a film and rating it, in weeks. */
  lag: number;
  /** The last films watched, newest first. These are not offered again. */
  recent: number[];
  /** A fan goes out of their way for the club's film only once. */
  hasRallied: boolean;
}

const MEMORY = 10;

export const newViewer = (lag: number, random: Random): Viewer => ({
  appetite: random.uniform(0.5, 1.5),
  lag: lag * random.uniform(0.5, 1.5),
  recent: [],
  hasRallied: false,
});

export function remember(viewer: Viewer, film: number): void {
  viewer.recent = [film, ...viewer.recent].slice(0, MEMORY);
}

/** The films that `model` expects the viewer to rate highest, best first, less those just watched. */
export function pageFor(
  model: Factorization,
  id: number,
  viewer: Viewer,
  catalogue: number[],
  slots: number,
): number[] {
  const page: { film: number; stars: number }[] = [];
  for (const film of catalogue) {
    const stars = predict(model, id, film);
    if ((page.length === slots && stars <= page[slots - 1].stars) || viewer.recent.includes(film)) continue;
    page.splice(page.findLastIndex((other) => other.stars >= stars) + 1, 0, { film, stars });
    if (page.length > slots) page.pop();
  }
  return page.map(({ film }) => film);
}

/** A trailer gives a rough idea of how much the viewer would like each film. */
export function pickFrom(page: number[], id: number, { model, noise }: Tastes, random: Random): number {
  const appeals = page.map((film) => predict(model, id, film));
  return page[logitChoice(appeals, random, noise)];
}
