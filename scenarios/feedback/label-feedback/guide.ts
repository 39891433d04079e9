import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    "People label 60% of items positive, so the model's likeliest label is always positive. Workers copy it into the data, and the share climbs towards 92%.",
  series: {
    model: {
      label: 'positive share of the data',
      about: 'The model is the share of positive labels so far.',
      range: [0.5, 1],
    },
    output: {
      label: 'positive share of its labels',
      about: "The share of the model's own labels that are positive.",
      range: [0.5, 1],
    },
  },
  populations: {
    workers: {
      member: 'worker',
      about: "Each adds one label a round: their own, or the model's.",
      fields: {
        label: { about: 'Their latest: 1 for positive, 0 for negative.' },
        assisted: {
          label: 'source',
          about: 'Whose label they add.',
          categories: { true: "the model's", false: 'their own' },
        },
      },
    },
    founders: {
      member: 'founder',
      about: 'Each gave one label before there was a model.',
      fields: {
        label: { about: 'The one that they gave.', categories: { 0: 'negative', 1: 'positive' } },
      },
    },
  },
  channels: {
    models: { event: 'a model' },
    labels: { event: 'a label' },
  },
  view: { population: 'workers', layout: 'histogram', x: 'label', colour: 'assisted', series: ['model'] },
  suggestions: {
    '--set labelling=sampled': {
      label: 'Sampled labels',
      about: 'A calibrated model that draws its labels leaves the share near 60%.',
    },
    '--set labelling=sampled --set bias=0.02': {
      label: 'A slight bias',
      about: 'The bias is learnt, added again, and grows.',
    },
  },
};
