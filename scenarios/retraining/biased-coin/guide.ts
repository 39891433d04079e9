import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'Each prediction tilts the coins, and retraining settles near 0.13. Deploying 0.2 instead, as a what-if, overstates the tilt and yet has a lower risk.',
  series: {
    model: {
      label: 'predicted tilt',
      about: 'The predicted chance of heads is ½ plus this in the first group, and ½ less this in the second.',
    },
    risk: { about: 'The mean squared error of the deployed prediction.', range: [0.23, 0.25] },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the prediction for their group, and tosses a coin that it has tilted.',
      fields: [
        {
          name: 'x',
          label: 'group',
          about: 'Which way their coin is tilted.',
          categories: { 1: 'first group', '-1': 'second group' },
        },
        { name: 'y', label: 'toss', about: 'How their coin last landed.', categories: { 1: 'heads', 0: 'tails' } },
      ],
    },
  },
  channels: {
    models: { event: 'a prediction' },
    tosses: {
      event: 'a toss',
      fields: [
        { name: 'x', label: 'group', categories: { 1: 'first', '-1': 'second' } },
        { name: 'y', label: 'side', categories: { 1: 'heads', 0: 'tails' } },
      ],
    },
  },
  view: {
    layout: 'histogram',
    x: 'x',
    colour: 'y',
    series: ['risk', 'model'],
    study: 'risk',
    whatIf: { at: 10, hold: [0.2] },
  },
  suggestions: {
    '--set bias=0 --set sensitivity=0.75 --set start=0.5': {
      label: 'Fair coins',
      about: 'Retraining walks from the best model to the worst: the tilt fades to 0 as the risk climbs to ¼.',
    },
    '--set bias=0 --set sensitivity=1 --set start=0.5': {
      label: 'A certain prediction',
      about: 'Every coin lands as predicted, so there is no risk at all.',
    },
  },
};
