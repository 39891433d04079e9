import { InputError, sum, zeros } from 'performative';

export type Playlist = readonly number[];

/** For each song, the chance of each song that has followed it. After one with no row, all are equally likely. */
export type Transitions = Record<number, Row | undefined>;
type Row = Record<number, number>;

export interface Step {
  song: number;
  next: number;
}

export const stepsOf = (playlist: Playlist): Step[] =>
  playlist.slice(1).map((next, index) => ({ song: playlist[index], next }));

/** Learns how often each song follows each other, and offers the `slots` likeliest. */
export function nextSongRecommender(songs: number, slots: number) {
  const catalogue = Array.from({ length: songs }, (_, song) => song);
  const uniform: Row = catalogue.map(() => 1 / songs);
  const start: Transitions = {};

  function train(playlists: readonly Playlist[]): Transitions {
    const counts = catalogue.map(() => zeros(songs));
    for (const playlist of playlists) {
      for (let place = 1; place < playlist.length; place++) counts[playlist[place - 1]][playlist[place]]++;
    }
    // With no prototype, the platform shares the table instead of copying it.
    const table: Transitions = Object.create(null);
    for (const song of catalogue) {
      const total = sum(counts[song]);
      const row: Row = {};
      for (const next of catalogue) if (counts[song][next] > 0) row[next] = counts[song][next] / total;
      if (total > 0) table[song] = row;
    }
    return table;
  }

  /** Half the Brier score, which frequencies minimize. */
  function stepLoss(table: Transitions, { song, next }: Step): number {
    const row = table[song] ?? uniform;
    return Object.values(row).reduce((total, chance) => total + chance ** 2, 1) / 2 - (row[next] ?? 0);
  }

  const loss = (table: Transitions, playlist: Playlist) => sum(stepsOf(playlist).map((step) => stepLoss(table, step)));

  /** What is offered after each song. Ties go to the lower number, and a song with no chance is not offered. */
  const offers = (table: Transitions): number[][] =>
    catalogue.map((song) => {
      const row = table[song] ?? uniform;
      return Object.keys(row)
        .map(Number)
        .filter((next) => row[next] > 0)
        .sort((a, b) => row[b] - row[a])
        .slice(0, slots);
    });

  const isKeyedBySong = (value: unknown, isValid: (entry: unknown) => boolean) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(value).every(([song, entry]) => /^\d+$/.test(song) && Number(song) < songs && isValid(entry));
  const isChance = (value: unknown) => typeof value === 'number' && value >= 0 && value <= 1;

  function fromJson(json: Transitions): Transitions {
    if (isKeyedBySong(json, (row) => isKeyedBySong(row, isChance))) return json;
    throw new InputError(`Give the chances of next songs, as in {"0":{"1":0.7,"2":0.3}}. Songs are 0 to ${songs - 1}.`);
  }

  return { problem: { start, loss, train, fromJson }, offers };
}
