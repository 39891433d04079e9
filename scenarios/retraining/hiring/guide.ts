import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'Applicants who fall just short are coached up to the pass mark, so the firm keeps raising it. It stops just above 1, where half of the unable can no longer reach it.',
  series: {
    model: { label: 'pass mark', about: 'The firm hires at or above this score.', range: [0.4, 1.4] },
    risk: {
      label: 'wrong decisions',
      about: 'The share of applicants who are hired though unable, or refused though able.',
      range: [0, 0.5],
    },
    gaming: { label: 'share coached', about: 'The share of applicants who raised their score.', range: [0, 1] },
  },
  populations: {
    applicants: {
      member: 'applicant',
      about: 'Each sits a test, and is coached up to the pass mark if it is within reach.',
      fields: [
        {
          name: 'label',
          label: 'ability',
          about: 'Whether the firm should hire them.',
          categories: { 0: 'unable', 1: 'able' },
        },
        { name: 'cunning', about: 'Those with the least are the honest ones, who never game.' },
        { name: 'misjudgement', about: 'Their lasting error about the mark, in units of the blur.' },
        { name: 'gamed', label: 'score added by coaching', about: 'How far they raised their score in this round.' },
      ],
    },
  },
  channels: {
    applications: {
      event: 'an application',
      fields: [
        { name: 'features', label: 'score' },
        { name: 'label', label: 'ability', categories: { 0: 'unable', 1: 'able' } },
      ],
    },
    models: { event: 'a hiring rule' },
  },
  view: { layout: 'scatter', x: 'label', y: 'gamed', colour: 'label', series: ['model'] },
  suggestions: {
    '--set start=1.3': {
      label: 'A higher first mark',
      about: 'The mark stays where it began, as does any from 1 to 1.5.',
    },
    '--set honest=0.1': {
      label: 'A few honest people',
      about: 'No mark is stable: it climbs away from the gamers, falls back for the honest, and climbs again.',
    },
    '--set honest=0.1 --set blur=0.3': {
      label: 'A blurred mark',
      about: 'Gamers no longer land exactly on the mark, and it hovers around 0.8.',
    },
    '--set screen=tree --until 20': {
      label: 'A decision tree',
      about:
        'A tree on three tests is gamed too, and however often it is regrown, over a third of its decisions are wrong.',
    },
  },
};
