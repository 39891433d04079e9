import type { Guide } from 'performative';

export const guide = ({ truth, categories }: { truth: string; categories: readonly number[] }): Guide => ({
  lookFor:
    'Each model is fitted to twenty works drawn from the last. What a sample misses is never seen again, so the variance dwindles and the writers end up all alike.',
  series: {
    variance: {
      about: truth === 'categorical' ? 'The chance that two works differ.' : 'The variety of what the model writes.',
      range: [0, 1],
    },
    model: {
      about: 'What the latest generation has learnt.',
      ...(truth === 'categorical' && { label: 'share of each category', components: 'category' }),
    },
  },
  populations: {
    writers: {
      member: 'writer',
      about: 'Each publishes one work a generation, drawn from the latest model.',
      fields: [
        {
          name: 'work',
          about: 'What they last published.',
          ...(truth === 'categorical' && {
            categoriesOf: 'model',
            categories: Object.fromEntries(categories.map((_, index) => [index, `category ${index + 1}`])),
          }),
        },
        {
          name: 'unaided',
          label: 'source',
          about: 'Where that work came from.',
          categories: { true: 'their own', false: "the model's" },
        },
      ],
    },
  },
  channels: {
    models: { event: 'a model', componentsOf: 'model' },
    works: { event: 'a work' },
  },
  view: { layout: 'histogram', x: 'work', colour: 'unaided', series: [truth === 'categorical' ? 'model' : 'variance'] },
  suggestions: {
    '--set accumulate=true': {
      label: 'Old works are kept',
      about:
        'Nothing is thrown away, so the variance levels off. The first few samples decide where: the theory gives the mean over many runs.',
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
