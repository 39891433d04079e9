import type { Guide } from 'performative';

export const guide = ({ reach }: { reach: number }): Guide => ({
  lookFor:
    'Households just above the threshold learn to declare exactly the threshold. They pile up on it, and the share of recipients who are truly in need falls to about two thirds.',
  series: {
    bunching: {
      label: 'share on the threshold',
      about: 'The share of households who declare exactly the threshold.',
      range: [0, 0.5],
    },
    inNeed: {
      label: 'recipients in need',
      about: 'The share of recipients whose true income is below the threshold.',
      range: [0, 1],
    },
    model: { label: 'threshold', about: 'The highest declared income that earns the subsidy.', range: [0.2, 0.4] },
  },
  populations: {
    households: {
      member: 'household',
      about: 'Each sees the threshold, and hides income to meet it if it knows how and is close enough.',
      fields: [
        { name: 'income', label: 'true income', about: 'What the household really earns, from 0 to 1.' },
        { name: 'declared', label: 'declared income', about: 'What it tells the agency.' },
        {
          name: 'paid',
          label: 'subsidy',
          about: 'Whether it gets the subsidy.',
          categories: { true: 'paid', false: 'not paid' },
        },
        { name: 'knowsHow', label: 'knows how to hide income', about: 'Whether it has found out how.' },
      ],
    },
  },
  channels: {
    thresholds: { event: 'a threshold' },
    register: { event: 'a declared income' },
  },
  view: {
    layout: 'scatter',
    x: 'income',
    y: 'declared',
    colour: 'paid',
    series: reach > 0 ? ['inNeed', 'bunching'] : ['model'],
  },
  suggestions: {
    '--set reach=0.5': {
      label: 'More can be hidden',
      about:
        'Half of all households end up declaring exactly the threshold, and under a third of the recipients are in need.',
    },
    '--set reach=0 --set countsSubsidy=true': {
      label: 'Nobody lies',
      about:
        'Every declaration is true. But the subsidy counts as income, so it lifts the threshold that grants it from 0.30 to 0.36.',
    },
  },
});
