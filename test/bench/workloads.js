/** What every contender computes. `answer` is the series whose last value they must agree on. */
export const workloads = {
  'watch-time': {
    scenario: 'watchTime',
    size: 'viewers',
    params: { viewers: 100_000, features: 8, signal: 1, influence: 0.5, noise: 0.5 },
    until: 20,
    answer: 'model',
  },
  election: {
    scenario: 'election',
    size: 'voters',
    params: { voters: 100_000, lean: 0.2, pull: 2 },
    until: 20,
    answer: 'share',
    // Every voter answers every poll. The other contenders just add up the votes, and count only wakings.
    uncountedPerRound: 1,
  },
};

/** Those of our reactions that every contender counts. */
export const eventsOf = ({ size, uncountedPerRound = 0 }, { stats, params, until }) =>
  stats.reactions - uncountedPerRound * params[size] * until;
