import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'The first model knows nothing of taste, and viewers half follow it. Its trace halves with each refit, and what remains is their own taste, doubled.',
  series: {
    model: { label: 'weights of the model', about: 'What the predicted watch time gives for each feature.' },
    tangent: {
      label: 'angle to the true taste',
      about: "The tangent of the angle between the model and viewers' own taste: 0 when they agree.",
    },
  },
  populations: {
    viewers: {
      member: 'viewer',
      about: 'Each watches by their own taste, and partly by what the platform predicts for them.',
      fields: {
        features: { label: 'feature', about: 'Something that the platform knows about them.' },
        taste: { label: 'own taste', about: 'How long they would watch with no prediction, relative to the mean.' },
        watched: { label: 'watch time', about: 'How long they did watch, relative to the mean.' },
      },
    },
  },
  channels: {
    models: { event: 'a model', componentsOf: 'model' },
    'watch times': { event: 'a watch time' },
  },
  view: { layout: 'scatter', x: 'taste', y: 'watched', colour: '' },
  suggestions: {
    '--set influence=-0.9': {
      label: 'Defiant viewers',
      about: 'Viewers do the opposite of the prediction, so the weights swing as they settle.',
    },
    '--set influence=1.5': {
      label: 'Compliant viewers',
      about: 'The model feeds on itself, and its weights grow without limit.',
    },
    '--set influence=1.5 --set normalize=true': {
      label: 'A model of unit length',
      about: 'Rescaling each fit stops the growth, and the model turns towards the true taste.',
    },
  },
};
