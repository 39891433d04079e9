import { logistic, type Model, meanLoss, param, platform, scenario, smallWorldNetwork } from 'performative';
import { withSearch } from './fixed-point-search.ts';
import { guide } from './guide.ts';

interface Voter {
  lean: number;
  forA: boolean;
  votes: boolean;
}

/** Among those who mean to vote; one half if nobody does. */
const shareOf = (forA: number, voting: number) => (voting > 0 ? forA / voting : 0.5);

function shareForA(voters: readonly Voter[]): number {
  const voting = voters.filter((voter) => voter.votes);
  return shareOf(voting.filter((voter) => voter.forA).length, voting.length);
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
    learner: param.learner('retrain', { about: 'How the pollster turns answers into a forecast' }),
  },
  until: 50,
  guide,
  setup(world, { voters: size, lean, pull, forecaster, heed, turnout, pollSize, peerPull, learner }) {
    const voters = world.population('voters', size, (random) => ({
      lean: random.normal(lean, 1),
      forA: random.bernoulli(0.5),
      votes: turnout === 1 || random.bernoulli(turnout),
    }));

    const models = world.channel<Model>('models');
    const published = { forecast: 0.5, sway: 0 };
    models.subscribe(([forecast]) => {
      published.forecast = forecaster.value === 'private' ? 0.5 : forecast;
      const margin = published.forecast - 0.5;
      published.sway = pull * (heed === 'margin' ? margin : Math.sign(margin) / 2);
    });

    // Six each, or as many as a ring of so few voters allows.
    const degree = Math.min(6, 2 * Math.floor((size - 1) / 2));
    const friends =
      peerPull === 0 ? undefined : smallWorldNetwork(world.random('friendships'), { size, degree, rewire: 0.1 });
    if (friends) voters.drawOn(friends);

    voters.wake(
      (_voter, random) => random.exponential(1),
      (voter, random) => {
        const peers = friends ? peerPull * (shareForA(voters.neighbours(voter, friends)) - 0.5) : 0;
        voter.forA = random.bernoulli(logistic(voter.lean + published.sway + peers));
        if (turnout < 1) voter.votes = random.bernoulli(turnout);
      },
    );

    const answers = world.channel<number>('answers');
    const tally = { forA: 0, voting: 0 };
    const answer = (voter: Voter) => {
      if (!voter.votes) return;
      const forA = voter.forA ? 1 : 0;
      tally.forA += forA;
      tally.voting++;
      answers.next(forA);
    };
    const polls = world.channel('polls');
    voters.on(polls, answer);
    const interview = voters.inbox('an interview', answer);

    const shares = world.channel<number>('shares');
    world.every(1).subscribe(() => {
      tally.forA = tally.voting = 0;
      if (pollSize === 0) polls.next();
      else for (const voter of voters.sample(pollSize, world.random('pollster'))) interview.ask(voter);
      // A poll that finds no voter shows an even race.
      if (tally.voting === 0) answers.next(0.5);
      // A poll of everyone has counted the share already.
      shares.next(pollSize === 0 ? shareOf(tally.forA, tally.voting) : shareForA([...voters]));
    });

    const forecasts = world.channel<number>('forecasts');
    world.record('share', shares);
    world.record('forecast', forecasts);

    const pollster = platform(world, {
      models,
      data: answers,
      learner: withSearch(
        learner,
        () => forecaster.value === 'fixed-point',
        () => published.forecast,
      ),
      start: [0.5],
      names: ['forecast'],
      bounds: [[0, 1]],
      loss: meanLoss(),
    });
    world.every(1).subscribe(() => forecasts.next(pollster.deployed[0]));
  },
});
