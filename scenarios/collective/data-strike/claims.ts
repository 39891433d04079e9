import type { Result } from 'performative';
import { beats, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

const sizes = { users: 150, rivalUsers: 30, features: 5 };
const small = { scenario, until: 3 };

/** The mean of a series once the collective has acted. Each round has new items, so this averages their noise out. */
const afterwards = (result: Result, name: string) =>
  result.trace(name).reduce((total, value, round) => (round > 0 ? total + value : total), 0) / result.until;

/** The expected squared error of least squares on standard normal features. */
const expectedError = (samples: number, noise: number) =>
  (noise ** 2 * sizes.features) / (samples - sizes.features - 1);

const errors = claim({
  ...small,
  until: 12,
  name: 'each firm’s error is noise² × features / (its samples - features - 1)',
  given: { share: between(0.1, 0.8), tactic: oneOf('switch', 'strike', 'contribute'), noise: between(0.5, 3) },
  params: sizes,
  measure(result, { tactic, noise }) {
    const moved = result.last('members') * sizes.users;
    const [leader, rival] = [
      sizes.users - (tactic === 'contribute' ? 0 : moved),
      sizes.rivalUsers + (tactic === 'strike' ? 0 : moved),
    ];
    return [
      afterwards(result, 'leaderError') / expectedError(leader, noise),
      afterwards(result, 'rivalError') / expectedError(rival, noise),
    ];
  },
  // One run is off by about a fifth.
  expect: near(1, { within: 0.25 }),
});

const leverage = (result: Result) => -afterwards(result, 'lead') / expectedError(sizes.rivalUsers, 2);

const contributing = beats({
  ...small,
  name: 'a small group removes more of the lead by helping the rival than by striking',
  given: { share: between(0.15, 0.4) },
  params: { ...sizes, tactic: 'contribute' },
  against: { params: { tactic: 'strike' } },
  score: leverage,
  by: 0.2,
});

const fading = claim({
  scenario,
  name: 'as each user’s resolve runs out, a strike fades by the factor exp(-hardship) a round',
  until: 3,
  given: { hardship: oneOf(0.1, 0.5) },
  params: { ...sizes, share: 0.6, tactic: 'strike' },
  measure: (result) => result.last('striking'),
  expect: ({ hardship }) => near(0.6 * Math.exp(-3 * hardship), { within: 0.02 }),
});

export default [
  errors,
  fading,
  contributing,
  control(contributing, 'even if nobody joins', { params: { share: 0 }, until: 1 }),
  beats({
    ...small,
    name: 'with either tactic, a large group has more leverage than a small one',
    given: { share: between(0.85, 0.9), tactic: oneOf('strike', 'contribute') },
    // Fewer users could leave the leader too few ratings for its error to have a mean.
    params: { ...sizes, users: 300 },
    until: 2,
    against: { params: { share: 0.05 } },
    score: leverage,
    by: 0.1,
  }),
];
