import type { Guide } from 'performative';

/** Taste is the first feature, and the first model relies on the second. The rest play no part. */
const featureNames = (count: number) =>
  Array.from({ length: count }, (_, index) => ['own taste', 'false lead'][index] ?? `feature ${index + 1}`);

export const guide = ({ modelClass, features }: { modelClass: string; features: number }): Guide => ({
  lookFor:
    'The first model trusts a false lead, and viewers half follow it. That weight halves with each refit, while the weight on their own taste settles at 2, twice the truth.',
  series: {
    model: {
      label: 'weights of the model',
      about: 'As fitted, before any rescaling.',
      ...(modelClass === 'linear' && { components: featureNames(features) }),
    },
    tangent: {
      label: 'angle to the true taste',
      about: "The tangent of the angle between the model and viewers' own taste: 0 when they agree.",
      range: [0, 0.5],
    },
  },
  populations: {
    viewers: {
      member: 'viewer',
      about: 'Each watches by their own taste, and partly by what the platform predicts for them.',
      fields: [
        { name: 'features', label: 'feature', about: 'Something that the platform knows about them.' },
        {
          name: 'taste',
          label: 'own taste',
          about: 'How long they would watch with no prediction, relative to the mean.',
        },
        { name: 'watched', label: 'watch time', about: 'How long they did watch, relative to the mean.' },
      ],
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
      about: 'Each fit is rescaled before it is deployed. That stops the growth, and the false lead fades.',
    },
  },
});
