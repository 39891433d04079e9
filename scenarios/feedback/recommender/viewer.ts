import { type CrowdItem, logistic, type Population, type Random, scanList } from 'performative';
import { type Observable, tap } from 'rxjs';

export interface Viewer {
  /** The size of the strongest liking or dislike. */
  extremity: number;
  favourite: number;
  fatigue: number;
  /** Items looked at so far. */
  seen: number;
  /** For each topic, the log of the odds of a click. */
  interests: number[];
  /** What they were before anything was shown. */
  inborn: number[];
  /** Clicks on each topic, the older ones counting for less. */
  diet: number[];
}

const TIME_ON_A_PAGE = 0.02;
/** The weight that the diet keeps at each click. */
const MEMORY = 0.9;

export function takeStock(viewer: Viewer): Viewer {
  const [most, least] = [Math.max(...viewer.interests), Math.min(...viewer.interests)];
  viewer.extremity = Math.max(most, -least);
  viewer.favourite = viewer.interests.indexOf(most);
  return viewer;
}

export function newViewer(inborn: number[]): Viewer {
  const diet = inborn.map(logistic);
  return takeStock({ extremity: 0, favourite: 0, fatigue: 0, seen: 0, interests: [...inborn], inborn, diet });
}

/** An item for each page that a viewer turns. Each comes back about once a round, rested, and reads until tired. */
export function pageTurns(viewers: Population<Viewer>, stamina: number): Observable<CrowdItem<Viewer, number>> {
  const isAway = ({ fatigue }: Viewer) => fatigue === 0 || fatigue >= stamina;
  return viewers
    .wakes((viewer, random) => TIME_ON_A_PAGE + (isAway(viewer) ? random.exponential(1) : 0))
    .pipe(
      tap(({ agent }) => {
        if (isAway(agent)) agent.fatigue = 0;
      }),
    );
}

/** Looks down a page until something appeals. A click feeds the interest, and a skip starves it and tires more. */
export function read(
  viewer: Viewer,
  page: number[],
  { drift, patience }: { drift: number; patience: number },
  random: Random,
  report: (topic: number, clicked: boolean) => void,
): void {
  const consider = (topic: number) => {
    const clicked = random.bernoulli(logistic(viewer.interests[topic]));
    report(topic, clicked);
    viewer.seen++;
    viewer.interests[topic] += clicked ? drift : -drift;
    return clicked;
  };
  const chosen = scanList(page, consider, patience, random);
  viewer.fatigue += chosen === undefined ? 2 : 1;
  if (chosen !== undefined)
    viewer.diet = viewer.diet.map((amount, topic) => MEMORY * amount + Number(topic === chosen));
  takeStock(viewer);
}
