import type { Guide } from 'performative';

export const guide = ({ strategy }: { strategy: string }): Guide => ({
  lookFor:
    'Two people in a hundred add a rare mark to their records and claim a good label. They outnumber its honest carriers, so after one refit the firm approves anyone who shows it.',
  series: {
    success: {
      about: `The share of people who would be ${strategy === 'erasure' ? 'judged the same with and without the mark' : 'approved if they showed the mark'}.`,
      range: [0, 1],
    },
    members: { about: 'The share of people in the collective.', range: [0, 0.05] },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sends the firm a record every round. Members edit theirs first.',
      fields: [
        { name: 'profile', label: 'kind of person', about: 'Higher kinds more often have a good label.' },
        {
          name: 'marked',
          label: 'mark',
          about: 'Whether they carry the mark by nature.',
          categories: { true: 'marked', false: 'plain' },
        },
        {
          name: 'good',
          label: 'true label',
          about: 'Their label before any editing.',
          categories: { true: 'good', false: 'bad' },
        },
      ],
    },
  },
  channels: {
    models: { event: 'a classifier' },
    records: { event: 'a record' },
  },
  view: { layout: 'histogram', x: 'profile', colour: 'memberOf.collective', series: ['success'] },
  suggestions: {
    '--set rarity=0.1': {
      label: 'A common mark',
      about:
        "One person in ten has the mark by nature. Their honest records drown the members' own, and success stays low.",
    },
    '--set strategy=feature-only --set share=0.05': {
      label: 'True labels only',
      about:
        'Adding the mark to good records alone works too, but takes more members: five in a hundred succeed fully, and two (what if) do not.',
      view: { colour: 'memberOf.collective', whatIf: { at: 0, set: { share: '0.02' } } },
    },
    '--set strategy=erasure --set rarity=0.4 --set share=0.5': {
      label: 'Erasing the mark',
      about: 'Members send labels that ignore the mark, and the firm learns to ignore it too.',
    },
  },
});
