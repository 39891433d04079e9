import type { Guide } from 'performative';

/** A linear score has a weight for each feature, named after it. */
const featureNames = (hidden: number) => (hidden > 0 ? { components: 'feature' } : { componentsOf: 'model' });

export const guide = ({ hidden }: { hidden: number }): Guide => ({
  lookFor:
    'Applicants game three features. The bank trusts and discounts those in turn, swinging a little less each round, and its accuracy levels off.',
  series: {
    model: { label: 'weights of the score', about: "What the bank's score gives for each feature." },
    accuracy: { about: 'The share of applicants whose default or repayment the score gets right.' },
    stationarity: {
      label: 'squared gradient',
      about: "The network's stationarity: 0 where retraining would change nothing.",
    },
  },
  populations: {
    applicants: {
      member: 'applicant',
      about: "Each sees the bank's score, and moves some features to look safer. Whether they default does not change.",
      fields: [
        {
          name: 'score',
          label: 'risk score',
          about: 'The bank predicts a default above 0.',
          range: [-5, 5],
          unit: 'log-odds',
        },
        { name: 'agility', about: 'How far they move their features, relative to the average applicant.' },
        {
          name: 'label',
          label: 'outcome',
          about: 'What they would do with a loan.',
          categories: { 0: 'repays', 1: 'defaults' },
        },
        { name: 'original', label: 'true feature', about: 'A feature before any gaming.', ...featureNames(hidden) },
        { name: 'features', label: 'shown feature', about: 'A feature as the bank sees it.', ...featureNames(hidden) },
      ],
    },
  },
  channels: {
    models: { event: 'a scoring rule' },
    applications: {
      event: 'an application',
      fields: [{ name: 'label', label: 'outcome', categories: { 0: 'repays', 1: 'defaults' } }],
    },
  },
  view: {
    layout: 'histogram',
    x: 'score',
    colour: 'label',
    series: hidden > 0 ? ['stationarity', 'accuracy'] : ['model', 'accuracy'],
  },
  suggestions: {
    '--set spread=0': {
      label: 'Everyone games alike',
      about: 'One refit of the intercept undoes the gaming, and the weights then hold still.',
    },
    '--set spread=0 --set strength=60 --set penalizeIntercept=true --set ridge=0.05': {
      label: 'Strong gaming',
      about: 'The bank never catches up: its weights swing from round to round.',
    },
    '--set hidden=3 --set applicants=300 --set strength=1': {
      label: 'A neural network',
      about:
        'Under mild gaming a network catches up too: within a few rounds its gradient is near 0, so refits change nothing.',
    },
  },
});
