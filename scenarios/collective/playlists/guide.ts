import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'One fan in twenty puts the new song straight after the hit that most of them share. After one refit it is offered at about one step in eight, and other recommendations are no worse.',
  series: {
    success: {
      label: 'new song offered',
      about: "The share of other listeners' steps at which the new song is offered.",
      range: [0, 0.15],
    },
    hitRate: {
      about: 'The share of their steps at which the song that they really played next is offered.',
      range: [0, 1],
    },
    members: { about: 'The share of fans who add the song.' },
  },
  populations: {
    fans: {
      member: 'fan',
      about: 'Each sends a playlist of eight songs. Members slip the new song into theirs.',
      fields: [
        {
          name: 'position',
          label: 'songs before the new one',
          about: 'Where in the playlist they put it.',
          categories: Object.fromEntries(['not added', '1', '2', '3', '4', '5', '6', '7', '8'].entries()),
        },
        { name: 'playlist', label: 'song', about: 'Songs are numbered by popularity, from 0 for the greatest hit.' },
        { name: 'playlist[0]', label: 'first song, by popularity', about: 'The greatest hit is 0.' },
      ],
    },
  },
  channels: {
    models: { event: 'a table of next songs' },
    playlists: { event: 'a playlist', components: 'song' },
  },
  view: { layout: 'histogram', x: 'playlist[0]', colour: 'memberOf.collective', series: ['success'] },
  suggestions: {
    '--set placement=random': {
      label: 'No coordination',
      about: 'The same fans put the song anywhere, and it is hardly ever offered.',
    },
    '--set placement=random --set share=0.25': {
      label: 'A large collective',
      about:
        'With a quarter of the fans, putting the song anywhere works far better than putting it after a shared hit (what if).',
      view: { colour: 'memberOf.collective', whatIf: { at: 0, set: { placement: 'anchor' } } },
    },
  },
};
