import type { Guide } from 'performative';

const PLACES = ['place 1', 'place 2', 'place 3', 'place 4'];

export const guide: Guide = {
  lookFor:
    'Road users contest the moves that they have come to expect, and the platform plans around that resistance. Within a few rounds the policy settles, and a trip earns about 1.6.',
  series: {
    model: {
      label: 'chance of going right',
      about: 'The routing policy, at each of four places in a line. The last pays best.',
      components: PLACES,
      range: [0, 1],
    },
    return: { label: 'earnings of a trip', about: 'What a trip earned in the round, on average.', range: [0, 2] },
  },
  populations: {
    vehicles: {
      member: 'vehicle',
      about: "Each makes one trip a round, going left or right by the platform's policy.",
      fields: [
        {
          name: 'state',
          label: 'place',
          about: 'Where its last trip ended.',
          categories: Object.fromEntries(PLACES.entries()),
        },
        { name: 'lastTrip', label: 'earnings of the last trip', about: 'Its fares, less the cost of contested moves.' },
        { name: 'earnings', label: 'total earnings', about: 'What all its trips have earned.' },
      ],
    },
    'road users': {
      member: 'road user',
      about: "Each contests a vehicle's move if they thought it likelier than they can tolerate.",
      fields: [
        { name: 'tolerance', about: 'They contest any move that they expect with a greater chance than this.' },
        {
          name: 'expects',
          label: 'expected chance of going right',
          about: 'The last policy that they noticed.',
          componentsOf: 'model',
        },
      ],
    },
  },
  channels: {
    policies: { event: 'a policy' },
    steps: { event: 'a step' },
    encounters: { event: 'an encounter' },
  },
  view: { population: 'vehicles', layout: 'histogram', x: 'state', colour: '' },
  suggestions: {
    '--set temperature=0.2': {
      label: 'A greedier planner',
      about: 'Each policy provokes the resistance that the next one avoids, so it flips between two for ever.',
    },
    '--set temperature=0.2 --set pace=0.1': {
      label: 'Small steps',
      about: 'Moving a tenth of the way to each refit settles the greedy planner.',
    },
    '--set temperature=0.2 --set refresh=0.2': {
      label: 'Slow road users',
      about: 'Road users who are slow to notice a new policy settle it too.',
    },
  },
};
