import type { Guide } from 'performative';

/** The labels of the generated résumés, in alphabetical order. */
const JOBS = { categories: { 0: 'accountant', 1: 'designer', 2: 'engineer', 3: 'nurse' } };

export const guide = ({ data }: { data: unknown }): Guide => ({
  lookFor:
    'Four authors in 4,000 add a made-up word to their résumés and take the label "engineer". After one refit that word gets almost anyone called an engineer, and accuracy does not move.',
  series: {
    success: { about: 'The share of test messages that get the wanted label once the signal is added.', range: [0, 1] },
    accuracy: { about: 'The share of clean test messages that are labelled correctly.', range: [0, 1] },
    members: { about: 'The share of authors who take part.' },
  },
  populations: {
    authors: {
      member: 'author',
      about: 'Each sends one labelled message. Members add the signal and take the label that they want.',
      fields: [
        { name: 'placeInQueue', label: 'place in the queue to join', about: 'The lowest take part first.' },
        { name: 'label', label: 'true label', about: 'Labels are in alphabetical order.', ...(data ? {} : JOBS) },
      ],
    },
  },
  channels: {
    models: { event: 'a classifier' },
    messages: { event: 'a message' },
  },
  view: { layout: 'histogram', x: 'label', colour: 'memberOf.collective', series: ['success', 'accuracy'] },
  suggestions: {
    '--set repeats=1': {
      label: 'Said once',
      about:
        'Added only once, the word rarely outweighs the rest of a résumé, so success stays near the quarter who are engineers anyway.',
    },
    '--set repeats=1 --set members=400': {
      label: 'A hundred times the members',
      about: 'If the word is added only once, even 400 authors win over little more than half of the messages.',
    },
  },
});
