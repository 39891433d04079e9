import type { Guide } from 'performative';

const LABELS = { 0: 'negative', 1: 'positive' };

/** Top labels move the share much further than the others do. */
const rangeFor = (labelling: string) => (labelling === 'top' ? ([0.5, 1] as const) : ([0.55, 0.65] as const));

export const guide = ({ labelling }: { labelling: string }): Guide => ({
  lookFor:
    "People label 60% of items positive, so the model's likeliest label is always positive. Workers copy it into the data, and the share climbs towards 92%.",
  series: {
    model: {
      label: 'positive share of the data',
      about: 'The model is the share of positive labels so far.',
      range: rangeFor(labelling),
    },
    output: {
      label: 'positive share of the output',
      about: "The share of the model's own labels that are positive.",
      range: rangeFor(labelling),
    },
  },
  populations: {
    workers: {
      member: 'worker',
      about: "Each adds one label a round: their own, or the model's.",
      fields: [
        labelling === 'soft'
          ? { name: 'label', about: 'Their latest, from 0 for negative to 1 for positive.' }
          : { name: 'label', about: 'The one that they added last.', categories: LABELS },
        {
          name: 'assisted',
          label: 'source',
          about: 'Whose label they add.',
          categories: { true: "the model's", false: 'their own' },
        },
      ],
    },
    founders: {
      member: 'founder',
      about: 'Each gave one label before there was a model.',
      fields: [{ name: 'label', about: 'The one that they gave.', categories: LABELS }],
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
      about:
        'The model adds 0.02 to the chance of a positive label. It learns that back and adds it again, so the share drifts about twice as far from the unbiased run (what if).',
      view: { colour: 'assisted', whatIf: { at: 0, set: { bias: '0' } } },
    },
  },
});
