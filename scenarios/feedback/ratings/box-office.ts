import { type Store, type World, zeros } from 'performative';
import { buffer, filter, type Observable } from 'rxjs';

export interface Viewing {
  film: number;
  /** What was recommended. */
  page: number[];
  /** The rating that the viewer's tastes predict, whatever they then send. */
  enjoyment: number;
}

export interface Week {
  viewings: number;
  enjoyment: number;
  /** For each film, the pages that it was on, and how often it was watched. */
  films: { shown: number[]; watched: number[] };
}

/** The totals of the last week in which anything was watched. One update a week costs far less than one a viewing. */
export function boxOffice(world: World, viewings: Observable<Viewing>, films: number): Store<Week> {
  const empty = (): Week => ({ viewings: 0, enjoyment: 0, films: { shown: zeros(films), watched: zeros(films) } });
  const store = world.store('box office', empty());
  viewings
    .pipe(
      buffer(world.every(1)),
      filter((batch) => batch.length > 0),
    )
    .subscribe((batch) => {
      const week = empty();
      for (const { film, page, enjoyment } of batch) {
        week.viewings++;
        week.enjoyment += enjoyment;
        week.films.watched[film]++;
        for (const offered of page) week.films.shown[offered]++;
      }
      store.update(() => week);
    });
  return store;
}
