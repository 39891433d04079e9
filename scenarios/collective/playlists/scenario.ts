import { collective, param, platform, scenario, zeros } from 'performative';
import { playlistMaker } from './catalogue.ts';
import { guide } from './guide.ts';
import { nextSongRecommender, type Playlist, type Step, stepsOf, type Transitions } from './recommender.ts';

const LENGTH = 8;
const TEST_PLAYLISTS = 400;

export default scenario({
  name: 'playlists',
  about: 'Can fans get an unknown song recommended, just by choosing where it goes in their playlists?',
  params: {
    fans: param.count(4_000),
    share: param.lever(param.real(0.05, { min: 0, max: 1, about: 'The share of fans who add the song' })),
    placement: param.lever(
      param.choice('anchor', ['anchor', 'random', 'end'], {
        about: 'After the song that most members have, after any song, or last',
      }),
    ),
    songs: param.count(60, { min: 20, max: 500, about: 'The size of the catalogue' }),
    slots: param.count(8, { max: 20, about: 'How many songs are offered after each one' }),
  },
  until: 4,
  guide,
  setup(world, { fans: size, share, placement, songs, slots }) {
    const newSong = songs;
    const makePlaylist = playlistMaker(songs, LENGTH, world.random('catalogue'));
    const { problem, offers } = nextSongRecommender(songs + 1, slots);

    const models = world.channel<Transitions>('models');
    const data = world.channel<Playlist>('playlists');
    const fans = world.population('fans', size, (random) => ({ position: 0, playlist: makePlaylist(random) }));
    fans.on(models, (fan) => {
      fan.position = 0;
      data.next(fan.playlist);
    });

    const listening = Array.from({ length: TEST_PLAYLISTS }, () => makePlaylist(world.random('listeners')));
    const steps = listening.flatMap(stepsOf);
    const shareOfSteps = (model: Transitions, wanted: (step: Step) => number) => {
      const offered = offers(model);
      return steps.filter((step) => offered[step.song].includes(wanted(step))).length / steps.length;
    };

    const service = platform(world, { models, data, ...problem, warmUp: true });
    const holders = zeros(songs);
    const anchorIn = (playlist: Playlist) =>
      playlist.indexOf(playlist.reduce((best, song) => (holders[song] > holders[best] ? song : best)));

    const members = collective(world, {
      platform: service,
      population: fans,
      members: share,
      strategy(playlist, { agent, random }) {
        const after = { anchor: anchorIn(playlist), random: random.index(LENGTH), end: LENGTH - 1 };
        agent.position = after[placement.value] + 1;
        return playlist.toSpliced(agent.position, 0, newSong);
      },
      goals: {
        success: (model) => shareOfSteps(model, () => newSong),
        hitRate: (model) => shareOfSteps(model, (step) => step.next),
      },
    });

    // Before each round, members compare their own playlists. They see nobody else's.
    service.learnt.subscribe(() => {
      holders.fill(0);
      for (const fan of fans) if (members.has(fan)) for (const song of fan.playlist) holders[song]++;
    });
  },
});
