import type { Guide } from 'performative';

export const guide = ({ suspicion }: { suspicion: number }): Guide => ({
  lookFor:
    "To lend to equal shares of both groups, the bank lends to many in the minority who will default. Their mean score falls while the majority's rises, so the gap widens.",
  series: {
    score: { label: 'mean credit score', about: 'Of each whole group, with or without a loan.', range: [450, 750] },
    gap: {
      label: 'gap between the groups',
      about: 'The widest difference in mean credit score.',
      unit: 'points',
      range: [150, 250],
    },
    selection: { label: 'share given a loan', about: 'Of each group, in that round.', range: [0, 1] },
    scoreChange: { label: 'change of score', about: "Each group's mean change in that round.", unit: 'points' },
    model: {
      label: 'extra risk seen',
      about: 'How much more often the bank thinks that the first group defaults than its scores say.',
      range: [0, 0.2],
    },
  },
  populations: {
    borrowers: {
      member: 'borrower',
      about: 'Each applies every round. Repaying a loan adds 75 points to their score, and a default takes 150.',
      fields: [
        { name: 'score', label: 'credit score', about: 'From 300 to 850. The higher it is, the likelier they repay.' },
        { name: 'change', label: 'change of score', about: "What this round's loan did to it.", unit: 'points' },
        { name: 'group', about: 'The bank sets a threshold for each.', categoriesOf: 'score' },
        {
          name: 'approved',
          label: 'loan',
          about: 'Whether they got one in this round.',
          categories: { true: 'approved', false: 'refused' },
        },
      ],
    },
  },
  channels: {
    applications: { event: 'an application', fields: [{ name: 'group', categoriesOf: 'score' }] },
    policies: { event: 'a policy' },
    offers: { event: 'an offer' },
  },
  view: {
    layout: 'histogram',
    x: 'score',
    colour: 'group',
    series: suspicion > 0 ? ['model', 'selection', 'score'] : ['score', 'selection', 'gap'],
  },
  suggestions: {
    '--set policy=profit': {
      label: 'No rule',
      about: 'Free to seek profit, the bank lends to far fewer of the minority, and their mean score rises a little.',
    },
    '--set protect=true': {
      label: 'No harmful loans',
      about:
        "The bank withholds any loan that is expected to lower a score. The shares who borrow are no longer equal, and the minority's score rises.",
    },
    '--set policy=profit --set suspicion=0.2 --set strain=1': {
      label: 'A groundless suspicion',
      about:
        'The bank imagines an extra risk of 0.2 in the minority. That makes their loans dear, which causes defaults, so it keeps finding an extra risk.',
    },
  },
});
