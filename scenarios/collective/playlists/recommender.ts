import { fitOf, frequencyTable, type Loss, type Model, type Observation } from 'performative';

export type Playlist = readonly number[];

/** Each song of a playlist, as the outcome of the one before. */
export const stepsOf = (playlist: Playlist): Observation[] =>
  playlist.slice(1).map((outcome, index) => ({ context: playlist[index], outcome }));

/** Learns how often each song follows each other, and offers the `slots` likeliest. */
export function nextSongRecommender(songs: number, slots: number) {
  const { start, loss: stepLoss, chances } = frequencyTable({ contexts: songs, outcomes: songs });
  const loss: Loss<Playlist> = (model, playlist) =>
    stepsOf(playlist).reduce((total, step) => total + stepLoss(model, step), 0);
  loss.fit = (dimension) => {
    const { add, solve } = fitOf(stepLoss, dimension);
    return { add: (playlist) => stepsOf(playlist).forEach(add), solve };
  };

  /** What is offered after each song. Ties go to the lower number, and a song never seen there is not offered. */
  function offers(model: Model): number[][] {
    const all = Array.from({ length: songs }, (_, song) => song);
    return all.map((song) => {
      const chance = chances(model, song);
      return all
        .filter((next) => chance[next] > 0)
        .sort((a, b) => chance[b] - chance[a])
        .slice(0, slots);
    });
  }

  return { start, loss, offers };
}
