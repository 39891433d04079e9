import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'Households just above the threshold learn to declare exactly the threshold. They pile up on it, and the share of recipients who are truly in need falls to about two thirds.',
  series: {
    bunching: { label: 'share on the threshold', about: 'The share of households who declare exactly the threshold.' },
    inNeed: {
      label: 'recipients in need',
      about: 'The share of recipients whose true income is below the threshold.',
      range: [0, 1],
    },
    model: { label: 'threshold', about: 'The highest declared income that earns the subsidy.' },
  },
  populations: {
    households: {
      member: 'household',
      about: 'Each sees the threshold, and hides income to meet it if it knows how and is close enough.',
      fields: {
        income: { label: 'true income', about: 'What the household really earns, from 0 to 1.' },
        declared: { label: 'declared income', about: 'What it tells the agency.' },
        paid: {
          label: 'subsidy',
          about: 'Whether it gets the subsidy.',
          categories: { true: 'paid', false: 'not paid' },
        },
        knowsHow: { label: 'knows how to hide income', about: 'Whether it has found out how.' },
      },
    },
  },
  channels: {
    thresholds: { event: 'a threshold' },
    register: { event: 'a declared income' },
  },
  view: { layout: 'scatter', x: 'income', y: 'declared', colour: 'paid', series: ['inNeed'] },
  suggestions: {
    '--set reach=0.5': {
      label: 'More can be hidden',
      about: 'The flat stretch at the threshold grows, until most of the recipients are not in need.',
    },
    '--set reach=0 --set countsSubsidy=true': {
      label: 'Nobody lies',
      about: 'Every declaration is true, and the subsidy still moves the threshold that grants it.',
    },
  },
};
