import { atLeast, atMost, beats, between, claim, control, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

const small = { scenario, until: 1, params: { fans: 300, songs: 30 } };

const placement = beats({
  ...small,
  name: 'placing the song after a shared favourite beats placing it at random, or last',
  given: { share: between(0.05, 0.08), other: oneOf('random', 'end') },
  against: ({ other }) => ({ params: { placement: other } }),
  score: (result) => result.last('success'),
  by: 0.03,
});

const offered = claim({
  ...small,
  name: 'one fan in ten gets the song offered at one listening step in twenty, or more',
  given: { share: between(0.1, 0.2) },
  measure: (result) => result.last('success'),
  expect: atLeast(0.05),
});

export default [
  offered,
  control(offered, 'even if nobody joins', { params: { share: 0 } }),
  placement,
  claim({
    ...small,
    name: 'other recommendations lose under one point of their hit rate, which stays above 0.7',
    given: { share: between(0.02, 0.1) },
    measure: (result) => [result.at(0, 'hitRate') - result.last('hitRate'), result.last('hitRate')],
    expect: [atMost(0.01), atLeast(0.7)],
  }),
];
