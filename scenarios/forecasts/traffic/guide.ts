import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'When the app forecasts a clear route A, everyone takes it and jams it. The next forecast sends everyone away, so each forecast is wrong and the swings never end.',
  series: {
    model: { label: 'forecast for route A', about: 'The travel time that the app publishes.', unit: 'minutes' },
    shareOnA: {
      label: 'share on route A',
      about: 'The share of drivers who take it. It takes 10 minutes empty and 30 full.',
    },
    minutes: { label: 'mean trip', about: 'Over both routes. Route B always takes 25.', unit: 'minutes' },
  },
  populations: {
    drivers: {
      member: 'driver',
      about: 'Each checks the forecast, and takes whichever route then looks quicker.',
      fields: {
        dislikeOfA: {
          label: 'dislike of route A',
          about: 'The time that they would give up to avoid it.',
          unit: 'minutes',
        },
        takesA: { label: 'route', about: 'Which they took today.', categories: { true: 'route A', false: 'route B' } },
        minutes: { label: 'trip', about: 'How long it took today.', unit: 'minutes' },
        expected: { label: 'forecast seen', about: 'The last that they saw for route A.', unit: 'minutes' },
        app: { about: 'Which app they use, counted from 0.' },
      },
    },
  },
  channels: {
    traffic: { event: 'the share on route A' },
    mornings: { event: 'the start of a day' },
  },
  view: { layout: 'histogram', x: 'dislikeOfA', colour: 'takesA', series: ['model', 'shareOnA', 'minutes'] },
  suggestions: {
    '--set learner=gradient --set learner.step=0.5': {
      label: 'Damped updates',
      about: 'The swings die out at the forecast that comes true.',
    },
    '--set goal=speed --set learner=performative-gradient': {
      label: 'A false forecast',
      about: "The app overstates route A's time, so fewer take it and the mean trip is shorter.",
    },
    '--set goal=speed --set learner=performative-gradient --set apps=3': {
      label: 'Rival apps',
      about: 'Each serves only its own users, so it overstates less, and a little of that gain is lost.',
    },
  },
};
