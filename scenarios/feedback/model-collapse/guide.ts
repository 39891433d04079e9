import type { Guide } from 'performative';

export const guide = ({ truth }: { truth: string }): Guide => ({
  lookFor:
    'Each model is fitted to twenty works drawn from the last. What a sample misses is never seen again, so the variance dwindles and the writers end up all alike.',
  series: {
    variance: {
      about: 'The variety of what the model writes. For categories, the chance that two works differ.',
      range: [0, 1],
    },
    model: {
      about: 'What the latest generation has learnt.',
      ...(truth === 'categorical' && { components: 'category' }),
    },
  },
  populations: {
    writers: {
      member: 'writer',
      about: 'Each publishes one work a generation, drawn from the latest model.',
      fields: {
        work: { about: 'What they last published.' },
        unaided: {
          label: 'source',
          about: 'Where that work came from.',
          categories: { true: 'their own', false: "the model's" },
        },
      },
    },
  },
  channels: {
    models: { event: 'a model', componentsOf: 'model' },
    works: { event: 'a work' },
  },
  view: { layout: 'histogram', x: 'work', colour: 'unaided', series: ['variance'] },
  suggestions: {
    '--set accumulate=true': {
      label: 'Old works are kept',
      about: 'Nothing is thrown away, and the variance stays.',
    },
    '--set real=0.2': {
      label: 'Some real works',
      about: 'One unaided writer in five is enough to keep the variance from vanishing.',
    },
    '--set truth=categorical': {
      label: 'Three categories',
      about: 'One category takes over, though the model could express any mixture.',
    },
  },
});
