import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'People report 10, plus 0.6 times the published estimate. Each refit therefore moves 0.6 times as far as the last, and the estimate settles at 25, where it comes true.',
  series: {
    model: { label: 'published estimate', about: "The platform's estimate of the mean report." },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the published estimate, and leans towards it in their next report.',
      fields: [
        { name: 'noticed', label: 'estimate last noticed', about: 'The estimate that they are reacting to.' },
        { name: 'report', about: 'What they last told the platform.' },
      ],
    },
  },
  channels: {
    models: { event: 'an estimate' },
    reports: { event: 'a report' },
  },
  view: { layout: 'histogram', x: 'report', colour: '' },
  suggestions: {
    '--set sensitivity=-2': {
      label: 'People overreact',
      about: 'Reports move twice as far the other way, so each swing doubles and retraining diverges.',
    },
    '--set sensitivity=-2 --set refresh=0.5': {
      label: 'Slower to notice',
      about: 'The same people notice only half of the estimates, and the swings die out.',
    },
    '--set loss=linear --set mean=0 --set start=1': {
      label: 'A linear loss',
      about: 'Without strong convexity, the estimate jumps between its bounds for ever.',
    },
  },
};
