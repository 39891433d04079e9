import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'While one fixed model makes every prediction, the analyst can say nothing. Once the model is retrained, the estimate appears and moves towards the true effect, 0.4.',
  params: {
    effect: { label: 'true effect' },
  },
  series: {
    identified: {
      label: 'effect identified',
      about: "1 once the records can tell the prediction's effect from that of the features, and 0 before.",
    },
    effect: {
      label: 'estimated effect',
      about: "The analyst's estimate of how much the prediction shown adds to the outcome.",
      range: [0, 0.5],
    },
    standardError: { about: 'The uncertainty that the analyst reports for that estimate.', range: [0, 0.1] },
    model: { label: 'weights of the model', about: "The office's linear model." },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each is shown a prediction, which moves their outcome.',
      fields: [
        { name: 'prediction', label: 'prediction shown', about: 'What the office told them.' },
        { name: 'outcome', about: 'What then happened to them.' },
        { name: 'standing', about: 'What their features alone add to the outcome.' },
        { name: 'record', label: 'record number', about: 'Which record describes them now.' },
      ],
    },
  },
  channels: {
    models: { event: 'a model' },
    answers: { event: 'a record' },
    verdicts: { event: 'an estimate' },
  },
  view: {
    layout: 'scatter',
    x: 'standing',
    y: 'prediction',
    colour: 'outcome',
    series: ['effect', 'standardError', 'identified'],
  },
  suggestions: {
    '--set shown=randomized --until 4': {
      label: 'Noisy predictions',
      about:
        'People of equal standing now see different predictions, so even under one fixed model the estimate finds the true effect, 0.4.',
    },
    '--set shown=quadratic --set bend=0.2 --until 4': {
      label: 'A hidden curve',
      about:
        'Outcomes now curve with standing, which the analyst puts down to the prediction. The estimate is twice the true 0.4, yet its standard error is small.',
    },
    '--set change=0.3 --until 4': {
      label: 'Lives that change',
      about:
        'For some people, standing changes after the prediction is made. That too brings the estimate close to the true effect, 0.4.',
    },
  },
};
