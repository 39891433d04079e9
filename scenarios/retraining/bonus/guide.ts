import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'Employees inflate whatever the score rewards. The firm tries ten scores, fits a model of that gaming, and goes straight to the best weight, near 1.',
  series: {
    squaredError: { about: 'How far scores miss performance, as a mean square.' },
    model: { label: 'deployed weight', about: 'What the deployed score gives for each feature.' },
    estimate: {
      label: 'favoured weight',
      about: 'What the firm would deploy if it stopped experimenting.',
      componentsOf: 'model',
    },
  },
  populations: {
    employees: {
      member: 'employee',
      about: 'Each sees the weights, and inflates their features until a further step costs what it earns.',
      fields: [
        { name: 'score', about: "The firm's prediction of their performance." },
        { name: 'performance', about: 'How well they really do.' },
        {
          name: 'gained',
          label: 'score gained by gaming',
          about: 'The part of the score that comes from inflated features.',
        },
        { name: 'natural', label: 'natural feature', about: 'A feature before any gaming.' },
      ],
    },
  },
  channels: {
    models: { event: "a score's weights" },
    reviews: { event: 'a review' },
  },
  view: { layout: 'scatter', x: 'score', y: 'performance', colour: '', series: ['model', 'estimate', 'squaredError'] },
  suggestions: {
    '--set learner=retrain': {
      label: 'Plain retraining',
      about: 'Refitting chases the gaming, and the weight never settles.',
    },
    '--set spillover=0.5': {
      label: 'A wrong belief',
      about:
        "Scores now raise real performance, which the firm's model denies, so it still picks a weight near 1. The best is now 1.33 (what if), and its error is lower.",
      view: { colour: '', whatIf: { at: 0, hold: [1.33] } },
    },
    '--set spillover=0.5 --set learner=derivative-free --until 100': {
      label: 'Trial and error',
      about:
        'A learner that assumes nothing is slower and goes on experimenting, but its favoured weight nears the true optimum, 1.33 (what if).',
      view: { colour: '', whatIf: { at: 0, hold: [1.33] } },
    },
  },
};
