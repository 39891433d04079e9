import { logistic, param, scenario, smallWorldNetwork } from 'performative';
import { fixedPointSearch } from './fixed-point-search.ts';

/** Among those who mean to vote; one half if nobody does. */
function shareForA(voters: readonly { forA: boolean; votes: boolean }[]): number {
  const voting = voters.filter((voter) => voter.votes);
  return voting.length > 0 ? voting.filter((voter) => voter.forA).length / voting.length : 0.5;
}

export default scenario({
  name: 'election',
  about: 'Can a forecast come true when voters react to it?',
  params: {
    voters: param.count(10_000, { about: 'The size of the electorate' }),
    lean: param.real(0.2, { min: -3, max: 3, about: "Voters' mean leaning towards A" }),
    pull: param.real(4, { min: -40, max: 40, about: 'Bandwagon if positive, underdog if negative' }),
    forecaster: param.lever(
      param.choice('repeat', ['repeat', 'private', 'fixed-point'], {
        about: 'Publish the last poll, keep it private, or search for a forecast that comes true',
      }),
    ),
    heed: param.choice('margin', ['margin', 'leader'], { about: 'Voters react to the margin, or only to who leads' }),
    turnout: param.real(1, {
      min: 0.01,
      max: 1,
      about: 'The chance that a voter means to vote, decided at each waking',
    }),
    pollSize: param.count(0, { about: 'Voters asked in each poll; 0 asks everyone' }),
    peerPull: param.real(0, { min: -10, max: 10, about: "The pull of a voter's six neighbours" }),
  },
  until: 50,
  suggestions: {
    '--set forecaster=private': 'the same voters, when they never see the forecast',
    '--set pull=-30': 'an underdog effect so strong that every forecast defeats itself',
    '--set pull=-30 --set forecaster=fixed-point': 'a pollster who finds the forecast that comes true',
  },
  setup(world, { voters: size, lean, pull, forecaster, heed, turnout, pollSize, peerPull }) {
    const voters = world.population('voters', size, (random) => ({
      lean: random.normal(lean, 1),
      forA: random.bernoulli(0.5),
      votes: turnout === 1 || random.bernoulli(turnout),
    }));

    const published = world.store('published', 0.5);
    const signal = () => (heed === 'margin' ? published.value - 0.5 : Math.sign(published.value - 0.5) / 2);
    // Six each, or as many as a ring of so few voters allows.
    const degree = Math.min(6, 2 * Math.floor((size - 1) / 2));
    const friends =
      peerPull === 0 ? undefined : smallWorldNetwork(world.random('friendships'), { size, degree, rewire: 0.1 });
    if (friends) voters.drawOn(friends);

    voters.wake(
      (_voter, random) => random.exponential(1),
      (voter, random) => {
        const peers = friends ? peerPull * (shareForA(voters.neighbours(voter, friends)) - 0.5) : 0;
        voter.forA = random.bernoulli(logistic(voter.lean + pull * signal() + peers));
        if (turnout < 1) voter.votes = random.bernoulli(turnout);
      },
    );

    const shares = world.channel<number>('shares');
    const forecasts = world.channel<number>('forecasts');
    const search = fixedPointSearch();

    world.every(1).subscribe(() => {
      const voting = turnout < 1 ? voters.sum((voter) => Number(voter.votes)) : size;
      const share = voting > 0 ? voters.sum((voter) => Number(voter.votes && voter.forA)) / voting : 0.5;
      const poll = pollSize > 0 ? shareForA(voters.sample(pollSize, world.random('pollster'))) : share;
      const forecast = forecaster.value === 'fixed-point' ? search(published.value, poll) : poll;
      shares.next(share);
      forecasts.next(forecast);
      published.update(() => (forecaster.value === 'private' ? 0.5 : forecast));
    });

    world.record('share', shares);
    world.record('forecast', forecasts);
  },
});
