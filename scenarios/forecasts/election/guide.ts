import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'Voters drift towards whoever the published poll shows ahead, so each poll lifts the next. A would get 54% without polls, but climbs to 69%, where the forecast comes true.',
  series: {
    share: { label: 'share for A', about: 'The share of likely voters who back A.', range: [0.5, 0.7] },
    forecast: { about: "The pollster's forecast of A's share in the next round." },
    model: { label: 'forecast', about: "The pollster's forecast of A's share in the next round." },
  },
  populations: {
    voters: {
      member: 'voter',
      about: 'Each wakes at random, looks at the published forecast and picks a side.',
      fields: [
        {
          name: 'lean',
          label: 'leaning towards A',
          about: 'How far they favour A before any forecast.',
          unit: 'log-odds',
        },
        { name: 'forA', label: 'vote', about: 'Whom they back now.', categories: { true: 'for A', false: 'for B' } },
        {
          name: 'votes',
          label: 'turnout',
          about: 'Whether they mean to vote.',
          categories: { true: 'votes', false: 'abstains' },
        },
      ],
    },
  },
  channels: {
    models: { label: 'published forecasts', event: 'a forecast', componentsOf: 'model' },
    polls: { event: 'a poll' },
    answers: { event: 'an answer', categories: { 1: 'for A', 0: 'for B' } },
    shares: { label: 'shares for A', event: 'a share' },
    forecasts: { event: 'a forecast' },
  },
  predictions: [{ predicted: 'forecast', happened: 'share', timing: 'next' }],
  view: { x: 'lean', colour: 'forA', series: ['share'] },
  suggestions: {
    '--set forecaster=private': {
      label: 'A private forecast',
      about: 'The same voters never see the forecast, and A stays near 54%.',
    },
    '--set pull=-30': {
      label: 'A strong underdog effect',
      about: 'Every forecast defeats itself: the share swings between 27% and 73%, always opposite to the forecast.',
    },
    '--set pull=-30 --set forecaster=fixed-point': {
      label: 'A pollster who searches',
      about: 'Against the same underdog effect, the swings die out at the one forecast that comes true, just over 50%.',
    },
  },
};
