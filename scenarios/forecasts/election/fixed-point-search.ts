import { clamp, InputError, type Learner, overriding } from 'performative';

/**
 * A pollster who looks for a forecast that comes true, knowing only what it published and what the poll then showed.
 * It moves towards the poll, by a step that shrinks whenever it overshoots and grows again while it falls short.
 */
function fixedPointSearch(): (published: number, poll: number) => number {
  let step = 0.5;
  let lastMiss = 0;
  return (published, poll) => {
    const miss = poll - published;
    step = miss * lastMiss < 0 ? step / 2 : Math.min(1, step * 1.1);
    lastMiss = miss;
    return clamp(published + step * miss, 0, 1);
  };
}

/** While `isSearching`, the search steps towards what `learner` makes of the poll. Otherwise that is the forecast. */
export function withSearch(
  learner: Learner<number>,
  isSearching: () => boolean,
  published: () => number,
): Learner<number> {
  return (problem, random) => {
    const learning = learner(problem, random);
    const search = fixedPointSearch();
    return overriding(learning, {
      update() {
        const learnt = learning.update();
        if (!isSearching()) return learnt;
        if (learning.best) {
          throw new InputError(
            'This learner tries forecasts of its own, which a fixed-point search would override. ' +
              'Set forecaster=repeat, or choose a learner that does not experiment, such as "retrain".',
          );
        }
        if (!learnt) return undefined;
        const forecast = [search(published(), learnt[0])];
        learning.adopt?.(forecast);
        return forecast;
      },
    });
  };
}
