import type { Guide } from 'performative';

export const guide = ({ warnings }: { warnings: string }): Guide => ({
  lookFor:
    'The doctor warns the frail, who then take care and stay well. So the warnings look right only 45% of the time, while a model that would warn nobody scores 80%.',
  series: {
    accuracy: {
      label: 'accuracy of the warnings',
      about: 'The share of patients who fell ill if warned, and stayed well if not.',
      range: [0, 1],
    },
    modelAccuracy: {
      label: 'model accuracy',
      about: "The same for the model's predictions, on charts that do not say who was warned.",
      range: [0, 1],
    },
    illness: { about: 'The share of patients who fell ill in the round.', range: [0, 0.5] },
    warned: { label: 'share warned', about: 'The share of patients who were told that they would fall ill.' },
    model: { about: 'A line that predicts illness from frailty.' },
  },
  populations: {
    patients: {
      member: 'patient',
      about: 'Each may be warned of an illness, and then usually averts it.',
      fields: [
        { name: 'frailty', about: 'Their chance of falling ill in a round, unless they take care.' },
        {
          name: 'fellIll',
          label: 'outcome',
          about: 'What happened in this round.',
          categories: { true: 'fell ill', false: 'stayed well' },
        },
        {
          name: 'warned',
          label: 'warning',
          about: 'What they were told.',
          categories: { true: 'warned', false: 'not warned' },
        },
      ],
    },
  },
  channels: {
    models: { event: 'a model', componentsOf: 'model' },
    charts: {
      event: 'a chart',
      fields: [{ name: 'label', label: 'outcome', categories: { 0: 'stayed well', 1: 'fell ill' } }],
    },
  },
  predictions: [{ predicted: 'warned', happened: 'illness', timing: 'same' }],
  view: {
    layout: 'histogram',
    x: 'frailty',
    colour: 'fellIll',
    series: warnings === 'model' ? ['illness', 'accuracy'] : ['accuracy', 'modelAccuracy', 'illness'],
  },
  suggestions: {
    '--set warnings=model': {
      label: 'The model takes over',
      about:
        'The model warns nobody, so half fall ill. Refitted to that, it warns the frail, illness drops to a fifth, and it stops warning again.',
    },
    '--set warnings=coin --set heed=0 --set conform=0.4': {
      label: 'A coin gives the warnings',
      about: 'Outcomes partly follow what patients are told, so a coin is right 70% of the time.',
    },
  },
});
