import type { Random } from 'performative';

/** How many songs go well after each one, and the chance that a fan picks one of those rather than a hit. */
const MATCHES = 5;
const COHERENCE = 0.6;

/** Makes playlists with no repeats. Songs are numbered by popularity, which falls as 1 / rank. */
export function playlistMaker(songs: number, length: number, random: Random): (fan: Random) => number[] {
  const all = Array.from({ length: songs }, (_, song) => song);
  const popularity = all.map((song) => 1 / (song + 1));
  const matches = all.map(() => random.shuffle(all).slice(0, MATCHES));
  return (fan) => {
    const playlist = [fan.categorical(popularity)];
    while (playlist.length < length) {
      const last = playlist[playlist.length - 1];
      const next = fan.bernoulli(COHERENCE) ? fan.pick(matches[last]) : fan.categorical(popularity);
      if (!playlist.includes(next)) playlist.push(next);
    }
    return playlist;
  };
}
