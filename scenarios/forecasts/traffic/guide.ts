import type { Guide } from 'performative';

const rivalForecasts = (apps: number) =>
  Object.fromEntries(
    Array.from({ length: apps }, (_, app) => [
      `app${app + 1}.model`,
      { label: `forecast of app ${app + 1}`, about: 'The travel time that it publishes for route A.', unit: 'minutes' },
    ]),
  );

export const guide = ({ apps }: { apps: number }): Guide => ({
  lookFor:
    'When the app forecasts a clear route A, everyone takes it and jams it. The next forecast sends everyone away, so each forecast is wrong and the swings never end.',
  series: {
    model: { label: 'forecast', about: 'The travel time that the app publishes for route A.', unit: 'minutes' },
    ...(apps > 1 && rivalForecasts(apps)),
    minutesOnA: {
      label: 'time on route A',
      about: 'It takes 10 minutes empty and 30 full.',
      unit: 'minutes',
      range: [15, 30],
    },
    shareOnA: {
      label: 'share on A',
      about: 'The share of drivers who take route A.',
      range: [0, 1],
    },
    minutes: {
      label: 'mean trip',
      about: 'Over both routes. Route B always takes 25.',
      unit: 'minutes',
      range: [22, 25],
    },
  },
  populations: {
    drivers: {
      member: 'driver',
      about: 'Each checks the forecast, and takes whichever route then looks quicker.',
      fields: [
        {
          name: 'dislikeOfA',
          label: 'dislike of route A',
          about: 'The time that they would give up to avoid it.',
          unit: 'minutes',
        },
        {
          name: 'takesA',
          label: 'route',
          about: 'Which they took today.',
          categories: { true: 'route A', false: 'route B' },
        },
        { name: 'minutes', label: 'trip', about: 'How long it took today.', unit: 'minutes' },
        { name: 'expected', label: 'forecast seen', about: 'The last that they saw for route A.', unit: 'minutes' },
        { name: 'app', about: 'Which app they use, counted from 0.' },
      ],
    },
  },
  channels: {
    traffic: { event: 'the share on route A' },
    mornings: { event: 'the start of a day' },
  },
  predictions: [{ predicted: apps > 1 ? 'app1.model' : 'model', happened: 'minutesOnA', timing: 'next' }],
  view: { layout: 'histogram', x: 'dislikeOfA', colour: 'takesA', series: ['minutesOnA', 'minutes', 'shareOnA'] },
  suggestions: {
    '--set learner=gradient --set learner.step=0.5': {
      label: 'Damped updates',
      about: 'The swings die out at the forecast that comes true, 23.3 minutes. The mean trip then takes 23.9.',
    },
    '--set goal=speed --set learner=performative-gradient': {
      label: 'A false forecast',
      about:
        "The app overstates route A's time, so fewer take it. The mean trip takes 22.4 minutes, against 23.9 under a true forecast. The zigzag is the app experimenting.",
    },
    '--set goal=speed --set learner=performative-gradient --set apps=3': {
      label: 'Rival apps',
      about:
        'Each app serves only its own users, so it overstates less. More take route A, and the mean trip averages about 23 minutes, against 22.4 with one app.',
    },
  },
});
