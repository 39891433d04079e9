import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'The doctor warns the frail, who then take care and stay well. So the doctor looks wrong half the time, and a model that warns nobody looks far more accurate.',
  series: {
    accuracy: {
      label: 'accuracy of the warnings',
      about: 'The share of patients who fell ill if warned, and stayed well if not.',
      range: [0, 1],
    },
    modelAccuracy: {
      label: 'accuracy of the model',
      about: "The same for the model's predictions, on charts that do not say who was warned.",
      range: [0, 1],
    },
    illness: { about: 'The share of patients who fell ill in the round.', range: [0, 0.5] },
    model: { about: 'A line that predicts illness from frailty.' },
  },
  populations: {
    patients: {
      member: 'patient',
      about: 'Each may be warned of an illness, and then usually averts it.',
      fields: {
        frailty: { about: 'Their chance of falling ill in a round, unless they take care.' },
        fellIll: {
          label: 'outcome',
          about: 'What happened in this round.',
          categories: { true: 'fell ill', false: 'stayed well' },
        },
        warned: {
          label: 'warning',
          about: 'What they were told.',
          categories: { true: 'warned', false: 'not warned' },
        },
      },
    },
  },
  channels: {
    models: { event: 'a model', componentsOf: 'model' },
    charts: {
      event: 'a chart',
      fields: { label: { label: 'outcome', categories: { 0: 'stayed well', 1: 'fell ill' } } },
    },
  },
  view: { layout: 'histogram', x: 'frailty', colour: 'fellIll', series: ['illness', 'accuracy', 'modelAccuracy'] },
  suggestions: {
    '--set warnings=model': {
      label: 'The model takes over',
      about: 'The model that beat the doctor warns nobody, and illness comes back every other round.',
    },
    '--set warnings=coin --set heed=0 --set conform=0.4': {
      label: 'A coin gives the warnings',
      about: 'Outcomes partly follow what patients are told, so a coin is right 70% of the time.',
    },
  },
};
