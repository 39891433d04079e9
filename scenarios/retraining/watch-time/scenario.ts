import {
  addScaled,
  dot,
  type Example,
  type Model,
  norm,
  param,
  platform,
  type Random,
  scale,
  scenario,
  squaredLoss,
  zeros,
} from 'performative';
import { filter, map, skip } from 'rxjs';
import { guide } from './guide.ts';

/** Either way features are uncorrelated with unit variance, and `signal` and `first` are orthogonal unit models. */
const modelClasses = {
  linear: (size: number) => ({
    features: (random: Random) => random.normals(size),
    signal: zeros(size).with(0, 1),
    first: zeros(size).with(1, 1),
  }),
  // One free prediction for each age band. The signal rises and falls with age, as no straight line could.
  tabular: (size: number) => {
    const wave = (cycles: number) =>
      unit(zeros(size).map((_, band) => Math.cos((Math.PI * cycles * (band + 0.5)) / size)));
    return {
      features: (random: Random) => zeros(size).with(random.index(size), Math.sqrt(size)),
      signal: wave(Math.min(3, size - 1)),
      first: wave(0),
    };
  },
};

const unit = (model: Model) => scale(model, 1 / (norm(model) || 1));

const grid = { radius: 4 };

export default scenario({
  name: 'watch-time',
  about: 'Does retraining find the stable signal when predictions sway what people watch?',
  params: {
    viewers: param.count(10_000, { about: 'How many people watch each round' }),
    features: param.count(8, { min: 2, max: 200, about: 'How many features, or age bands, describe a viewer' }),
    signal: param.real(1, { min: 0, max: 10, about: 'How much viewers follow their own taste' }),
    influence: param.lever(param.real(0.5, { min: -5, max: 5, about: 'How much they follow the prediction' })),
    noise: param.real(0.5, { min: 0, max: 10, about: 'The standard deviation of their whims' }),
    ridge: param.real(0, { min: 0, max: 100, about: 'The penalty on the size of the model' }),
    normalize: param.flag(false, { about: 'Deploy the fit scaled to unit length' }),
    modelClass: param.choice('linear', ['linear', 'tabular'], { about: 'A linear model, or a table by age band' }),
    start: param.choice('orthogonal', ['orthogonal', 'opposite'], { about: 'The first model, against the signal' }),
    learner: param.learner('retrain', { settings: { 'confidence-bounds': grid, 'lipschitz-bandit': grid } }),
  },
  until: 20,
  guide,
  setup(world, { viewers: size, features, signal, influence, noise, ridge, normalize, modelClass, start, learner }) {
    const truth = modelClasses[modelClass](features);
    const models = world.channel<Model>('models');
    const data = world.channel<Example>('watch times');

    const viewers = world.population('viewers', size, (random) => {
      const features = truth.features(random);
      return { features, taste: dot(features, truth.signal), watched: 0 };
    });

    viewers.on(models, (viewer, model, random) => {
      viewer.watched = signal * viewer.taste + influence.value * dot(viewer.features, model) + noise * random.normal();
      data.next({ features: viewer.features, label: viewer.watched });
    });

    const { learnt } = platform(world, {
      models,
      data,
      learner,
      start: start === 'orthogonal' ? truth.first : scale(truth.signal, -1),
      names: truth.first.map((_, feature) => `weight ${feature + 1}`),
      loss: squaredLoss({ ridge }),
      release: normalize ? unit : undefined,
    });

    const tangent = (model: Model) => {
      const along = dot(model, truth.signal);
      return norm(addScaled(model, truth.signal, -along)) / Math.abs(along);
    };
    // The tangent is infinite for a model orthogonal to the signal, as the first one is by default.
    world.record(
      'tangent',
      learnt.pipe(
        skip(1),
        map(tangent),
        filter((value) => value < Infinity),
      ),
    );
  },
});
