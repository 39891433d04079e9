// Generated convex problems of 1 to 100 parameters, whose stable and optimal models are known.
import {
  addScaled,
  createLearner,
  distance,
  dot,
  logistic,
  logisticLoss,
  mean,
  meanLoss,
  platform,
  run,
  scale,
  scenario,
  squaredLoss,
  sum,
  zeros,
} from '../../dist/src/index.js';
import { namedRandom } from '../../dist/src/kernel/random/keys.js';

const ROUNDS = 300;
const STABILIZERS = ['retrain', 'gradient', 'proximal', 'greedy', 'lazy', 'exponentiated'];
/** These stay at the start until they have had some thousands of samples. */
const PATIENT = ['two-stage', 'confidence-bounds', 'lipschitz-bandit'];
/** It assumes that predictions alone move outcomes, so it is blind to any other shift. */
const BLIND = 'from-predictions';

const logUniform = (random, low, high) => low * (high / low) ** random.uniform();
const squared = (a, b) => a.reduce((total, value, at) => total + (value - b[at]) ** 2, 0);

/** Reports whose mean is the model at `target`. Below a sensitivity of −1, exact retraining would diverge. */
function reports({ target, noise, random }) {
  const sensitivity = random.pick([-4, -1, -0.3, 0, 0.3, 0.6]);
  const centre = (model) => target.map((value, at) => value + sensitivity * (model[at] - value));
  const spread = noise * Math.min(1, 1 - sensitivity);
  return { centre, spread, respond: (model, draws) => addScaled(centre(model), draws.normals(model.length), spread) };
}

// `target` is the stable model, and `risk` the performative risk, which is least at `optimum` (default: `target`).
const KINDS = {
  means(given) {
    const { centre, respond } = reports(given);
    const risk = (model) => squared(model, centre(model));
    if (given.target.length === 1 && given.isLibrary)
      return { risk, respond: (model, draws) => respond(model, draws)[0], loss: meanLoss() };
    return { risk, respond, loss: (model, report) => given.weight * squared(model, report) };
  },

  /** A kinked loss, under uniform noise. */
  medians(given) {
    const { centre, spread } = reports(given);
    const absolute = (gap) => (Math.abs(gap) > spread ? Math.abs(gap) : (gap ** 2 / spread + spread) / 2);
    return {
      respond: (model, draws) => centre(model).map((value) => value + draws.uniform(-spread, spread)),
      loss: (model, report) => given.weight * model.reduce((total, x, at) => total + Math.abs(x - report[at]), 0),
      risk: (model) => sum(addScaled(model, centre(model), -1).map(absolute)),
    };
  },

  /** Features in unequal units, and outcomes that the model shifts. */
  regression({ target, noise, weight, isLibrary, random }) {
    const unevenness = random.pick([1, 1, 5]);
    const units = target.map(() => Math.sqrt(weight) * logUniform(random, 1 / unevenness, 1));
    const inUnits = (vector) => vector.map((value, at) => value * units[at]);
    const pull = scale(random.normals(target.length), random.pick([0, 1, 2]) / Math.sqrt(target.length));
    const shift = (model) => dot(pull, inUnits(model));
    const decoupled = (model) => squared(inUnits(model), inUnits(target));
    return {
      respond(model, draws) {
        const features = inUnits(draws.normals(model.length));
        return { features, label: dot(target, features) + shift(model) + noise * mean(units) * draws.normal() };
      },
      loss: isLibrary ? squaredLoss() : (model, { features, label }) => (dot(model, features) - label) ** 2,
      decoupled,
      risk: (model) => decoupled(model) + shift(model) ** 2,
      optimum: target.map((value, at) => value - (pull[at] * shift(target)) / (1 + dot(pull, pull)) / units[at]),
      /** The shift is noise to a learner that ignores it. */
      isBuried: (start, samples) => (target.length * shift(target) ** 2) / samples > decoupled(start) / 20,
    };
  },

  /** A loss with no curvature. */
  pricing({ target, noise, weight }) {
    const demand = (prices) => scale(addScaled(target, prices, -1), weight);
    return {
      respond: (prices, draws) => addScaled(demand(prices), draws.normals(prices.length), weight * noise),
      loss: (prices, basket) => -dot(prices, basket),
      risk: (prices) => -dot(prices, demand(prices)),
      optimum: scale(target, 0.5),
    };
  },

  classes({ target, start, isLibrary, random }) {
    const unit = 2 / Math.max(Math.hypot(...target), distance(start, target));
    const types = zeros(20 * target.length).map(() => scale(random.normals(target.length), unit));
    const bare = (model, { features, label }) => {
      const score = dot(model, features);
      return Math.max(score, 0) + Math.log1p(Math.exp(-Math.abs(score))) - label * score;
    };
    const chance = (features) => logistic(dot(target, features));
    const risk = (model) => mean(types.map((features) => bare(model, { features, label: chance(features) })));
    return {
      respond(_model, draws) {
        const features = draws.pick(types);
        return { features, label: Number(draws.bernoulli(chance(features))) };
      },
      loss: isLibrary ? logisticLoss() : bare,
      risk,
      decoupled: risk,
      isBuried: (from, samples) => target.length / (2 * samples) > (risk(from) - risk(target)) / 20,
    };
  },
};

/** Each has enough samples that a fit to all of them would close about 95% of the gap, or more. */
export function convexProblem(index, sizes = [1, 2, 3, 5, 10, 20, 50, 100]) {
  const random = namedRandom(index, 'convex problem');
  const kind = Object.keys(KINDS)[index % Object.keys(KINDS).length];
  const size = random.pick(sizes);
  for (;;) {
    const people = random.pick(size > 20 ? [1, 5, 30] : [1, 5, 30, 100]);
    const region = random.pick(['free', 'free', 'tight', 'wide', ...(kind === 'means' && size > 1 ? ['simplex'] : [])]);
    const simplex = region === 'simplex';
    const unit = simplex ? 1 : logUniform(random, 1e-3, 1e3);
    const draw = () => zeros(size).map(() => unit * random.uniform(kind === 'pricing' || simplex ? 0.1 : -1, 1));
    const normalized = (model) => (simplex ? scale(model, 1 / sum(model)) : model);
    const target = normalized(draw());
    const start = simplex || random.bernoulli() ? normalized(draw()) : zeros(size);
    const samples = people * ROUNDS;
    const gap = Math.min(
      ...(kind === 'pricing' ? [1, 0.5] : [1]).map((share) => distance(start, scale(target, share))),
    );
    const noise = gap * Math.sqrt((logUniform(random, 1e-6, 0.05) * samples) / size);
    const [weight, isLibrary] = [logUniform(random, 1e-3, 1e3), random.bernoulli()];
    const parts = KINDS[kind]({ target, start, noise, weight, isLibrary, random });
    if (parts.isBuried?.(start, samples)) continue;
    const reach = { tight: 2 * unit, wide: 50 * unit }[region];
    const bounds = reach && target.map(() => [kind === 'pricing' ? 0 : -reach, reach]);
    const noisiness = (noise / gap).toPrecision(2);
    const name = `${index}: ${kind}, ${size} parameters, ${people} a round, ${region}, unit ${unit.toPrecision(1)}, noise ${noisiness}`;
    return { name, kind, people, start, bounds, simplex, target, ...parts };
  }
}

/** The share of its first gap that a learner leaves: to the optimum's risk, or to the stable model if it seeks that. */
export function gapLeft(learner, problem, seed = 1) {
  const { people, respond, start, bounds, simplex, loss, target, risk, optimum = target, rounds = ROUNDS } = problem;
  const { decoupled = (model) => squared(model, target) } = problem;
  let firm;
  const setup = (world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    world.population('people', people, () => ({})).on(models, (_, model, draws) => data.next(respond(model, draws)));
    const options = { models, data, start, bounds, simplex, loss, recordModel: false };
    firm = platform(world, { ...options, learner: createLearner(learner) });
  };
  const until = PATIENT.includes(learner) ? rounds + Math.ceil(5_000 / people) : rounds;
  run(scenario({ name: 'convex', until, setup }), { seed });
  const [measure, goal] = [...STABILIZERS, BLIND].includes(learner) ? [decoupled, target] : [risk, optimum];
  return firm.hasDiverged ? Infinity : (measure(firm.best) - measure(goal)) / (measure(start) - measure(goal));
}

/** What a learner leaves of each of these problems, but for those that it refuses. */
export const study = (learner, problems) =>
  problems.flatMap((problem) => {
    if (learner === BLIND && problem.kind !== 'regression') return [];
    try {
      return { name: problem.name, left: gapLeft(learner, problem) };
    } catch (error) {
      if (/does not suit this problem/.test(error.message)) return [];
      throw error;
    }
  });
