// Streams with one figure for each round that had samples.

import { Observable } from 'rxjs';
import { copy } from '../../kernel/copy.ts';
import type { Channel } from '../../kernel/streams/channel.ts';

interface Rounds<Sample> {
  readonly roundEnds: Channel<void>;
  watch(watcher: (sample: Sample) => void): void;
}

/** Keeps no samples. */
export const meanOfRound = <Sample>(rounds: Rounds<Sample>, measure: (sample: Sample) => number) =>
  new Observable<number>((subscriber) => {
    const round = { total: 0, count: 0 };
    rounds.watch((sample) => {
      round.total += measure(sample);
      round.count++;
    });
    return rounds.roundEnds.listen(() => {
      if (round.count > 0) subscriber.next(round.total / round.count);
      round.total = round.count = 0;
    });
  });

export const figureOfRound = <Sample>(rounds: Rounds<Sample>, figure: (samples: readonly Sample[]) => number) =>
  new Observable<number>((subscriber) => {
    let samples: Sample[] = [];
    rounds.watch((sample) => samples.push(copy(sample)));
    return rounds.roundEnds.listen(() => {
      if (samples.length > 0) subscriber.next(figure(samples));
      samples = [];
    });
  });
