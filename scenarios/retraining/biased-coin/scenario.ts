import { clamp, defineLoss, type Fit, type Model, param, platform, scenario } from 'performative';
import { guide } from './guide.ts';

interface Toss {
  /** The person's group: 1 or −1. */
  x: number;
  /** The outcome: 1 or 0. */
  y: number;
}

const error = (model: Model, { x, y }: Toss) => 0.5 + model[0] * x - y;

/** Since x² is 1, the best model is the mean of x × (y − ½), which lies within the bounds. */
function leastSquares(): Fit<Toss> {
  const seen = { total: 0, count: 0 };
  return {
    add({ x, y }) {
      seen.total += x * (y - 0.5);
      seen.count++;
    },
    solve: (_start, bounds) => [clamp(seen.total / seen.count, ...(bounds?.[0] ?? [-0.5, 0.5]))],
  };
}

const loss = defineLoss<Toss>({
  value: (model, toss) => error(model, toss) ** 2,
  gradient: (model, toss) => [2 * error(model, toss) * toss.x],
  fit: leastSquares,
});

export default scenario({
  name: 'biased-coin',
  about: 'Is the model that retraining settles on the best one to deploy?',
  params: {
    people: param.count(10_000, { about: 'How many people toss a coin each round' }),
    bias: param.real(0.1, { min: -0.5, max: 0.5, about: "How far a person's group tilts their coin" }),
    sensitivity: param.lever(param.real(0.25, { min: -2, max: 2, about: 'How far the prediction tilts it' })),
    start: param.real(0, { min: -0.5, max: 0.5, about: 'The first model' }),
    learner: param.learner('retrain'),
  },
  until: 30,
  guide,
  setup(world, { people: size, bias, sensitivity, start, learner }) {
    const models = world.channel<Model>('models');
    const data = world.channel<Toss>('tosses');
    const people = world.population('people', size, (random) => ({ x: random.bernoulli(0.5) ? 1 : -1, y: 0 }));

    people.on(models, (person, model, random) => {
      const tilt = (bias + sensitivity.value * model[0]) * person.x;
      person.y = Number(random.bernoulli(clamp(0.5 + tilt, 0, 1)));
      data.next(person);
    });

    const predictor = platform(world, { models, data, learner, start: [start], bounds: [[-0.5, 0.5]], loss });
    world.record('risk', predictor.average(loss));
  },
});
