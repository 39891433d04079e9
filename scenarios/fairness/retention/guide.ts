import type { Guide } from 'performative';

const GROUPS = ['wants +1', 'wants −1'];

export const guide = ({ newcomers }: { newcomers: number }): Guide => ({
  lookFor:
    'A chance surplus tilts the model towards one group. The other is served worse and leaves faster, which tilts it further, until one group is five times the size of the other.',
  series: {
    sizes: {
      label: 'users in each group',
      about: 'Those who have not left.',
      components: GROUPS,
      range: [0, 8 * newcomers],
    },
    disparity: {
      label: 'gap in error',
      about: "The difference between the two groups' squared errors.",
      range: [0, 3],
    },
    model: { label: 'prediction', about: 'The one number that the service gives everyone.', range: [-1, 1] },
  },
  populations: {
    users: {
      member: 'user',
      about: "Each suffers the error of the service's prediction, and is likelier to leave the larger it is.",
      fields: [
        { name: 'error', label: 'squared error', about: 'How badly the prediction serves them.' },
        { name: 'group', about: 'The prediction that would suit them.', categoriesOf: 'sizes' },
        { name: 'rounds', label: 'time as a user', about: 'How long they have stayed.', unit: 'rounds' },
      ],
    },
  },
  channels: {
    models: { event: 'a prediction' },
    churn: { event: 'a prediction' },
    wishes: { event: 'a wish' },
  },
  view: { layout: 'histogram', x: 'rounds', colour: 'group', series: ['sizes'] },
  suggestions: {
    '--set objective=worst-group': {
      label: 'Minding the worst served',
      about: 'The service fits whichever group fares worst, and the groups stay level.',
    },
    '--set loyalty=0.7': {
      label: 'Fickle users',
      about: 'Users turn over so fast that no lead can build up.',
    },
  },
});
