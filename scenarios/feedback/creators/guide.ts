import type { Guide } from 'performative';

export const guide = ({ adapt }: { adapt: number }): Guide => ({
  lookFor:
    'All creators start in one genre, for both audiences. Quality is dear, so aiming at one audience is the cheaper way to win, and they split into two niches.',
  series: {
    specialization: { about: 'How far the recommended content tilts to one audience, from 0 to 1.', range: [0, 1] },
    profit: {
      label: "creators' profit",
      about: 'What a creator earns less what their content costs, on average.',
      range: [-0.1, 0.2],
    },
    probe: {
      label: 'profit of a newcomer',
      about: 'What one more creator, by default a specialist, would earn after costs.',
      range: [-0.1, 0.2],
    },
  },
  populations: {
    creators: {
      member: 'creator',
      about: 'Each sees what it took to be recommended, and keeps changes of genre and quality that promise more.',
      fields: [
        {
          name: 'tilt',
          label: 'genre',
          about: '−1 suits only the first audience, 1 only the second, and 0 both.',
          range: [-1, 1],
        },
        { name: 'cost', label: 'spending on quality', about: 'What their content costs to make.' },
        { name: 'views', about: 'How often they have been recommended.' },
      ],
    },
    viewers: {
      member: 'viewer',
      about: 'Each is shown the best match for their taste among a few creators.',
      fields: [
        {
          name: 'audience',
          about: 'Which of the two tastes they have.',
          categories: { '-1': 'first audience', 1: 'second audience' },
        },
        { name: 'watchedTilt', label: 'genre watched', about: 'That of their latest recommendation.' },
        { name: 'bar', label: 'score to beat', about: 'What it took to win their latest recommendation.' },
      ],
    },
  },
  channels: {
    contests: { event: 'a contest' },
    analytics: { event: 'the winning scores' },
  },
  view: {
    population: 'creators',
    layout: 'scatter',
    x: 'tilt',
    y: 'cost',
    colour: '',
    series: adapt > 0 ? ['specialization', 'probe', 'profit'] : ['probe', 'profit'],
  },
  suggestions: {
    '--set exponent=2': {
      label: 'Cheap quality',
      about: 'Raising quality beats aiming at one audience, so nearly everyone stays in the middle genre.',
    },
    '--set personalization=0.3': {
      label: 'A less personal ranking',
      about: 'Aiming at one audience gains little, and creators stay in the middle.',
    },
    '--set adapt=0': {
      label: 'Nobody adapts',
      about:
        'Creators all stay in the middle and only break even, while a newcomer who specialized would earn about 0.15.',
    },
  },
});
