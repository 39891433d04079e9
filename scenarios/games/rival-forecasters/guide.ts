import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'People act against the forecasts, and every forecaster corrects for that at once. Together they overshoot, and their weight jumps about with no pattern.',
  series: {
    weight: {
      label: 'weight on the first feature',
      about: "The forecasters' mean. The second feature has the rest.",
      range: [0, 1],
    },
    forecast: { label: 'mean forecast', about: 'Of the people whose first feature is above 0.' },
    outcome: { label: 'mean outcome', about: 'Of the people whose first feature is above 0.' },
    squaredError: { about: "How far the mean forecast misses people's outcomes, as a mean square." },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the mean of the forecasts made of them, and acts against it.',
      fields: [
        { name: 'forecast', about: 'The mean of the forecasts made of them.' },
        { name: 'outcome', about: 'What they then did.' },
        { name: 'features', label: 'feature', about: 'Something that the forecasters know about them.' },
      ],
    },
  },
  channels: {
    consensus: { event: 'the mean forecast', components: ['first weight', 'second weight'] },
    outcomes: { event: 'an outcome' },
  },
  predictions: [{ predicted: 'forecast', happened: 'outcome', timing: 'same' }],
  view: { layout: 'scatter', x: 'forecast', y: 'outcome', colour: '', series: ['weight', 'outcome', 'squaredError'] },
  suggestions: {
    '--set learner.step=2.5': {
      label: 'Smaller steps',
      about: 'The weight falls into a cycle of two rounds.',
    },
    '--set learner.step=5 --set noise=0': {
      label: 'Larger steps',
      about: 'Beyond the chaos lies a cycle of three rounds.',
    },
    '--set influence=0': {
      label: 'Nobody listens',
      about: 'The same steps find the true weight, 0.9, when forecasts change nothing.',
    },
  },
};
