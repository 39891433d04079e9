import { dot, gameThreshold, platform, scenario, squaredLoss, thresholdLoss, zeros } from 'performative';
import { estimation } from './worlds.ts';

/** A crowd with one normal trait each, whose reports are `respond(model, trait)`. */
export const crowd = (respond, problem = {}, size = 200) =>
  estimation((world, models, data) => {
    const people = world.population('people', size, (random) => ({ trait: random.normal() }));
    people.on(models, ({ trait }, model, random) => data.next(respond(model, trait, random)));
  }, problem);

/** Reports are lists, and the refit is their mean: `respond(model)`, give or take `noise`. */
export const mapping = (respond, start, problem = {}, noise = 0.05) =>
  crowd(
    (model, _trait, random) => respond(model).map((value) => value + noise * random.normal()),
    {
      start,
      loss: listMean,
      ...problem,
    },
    30,
  );

/** One report a round. As in an epidemic, the least change of model gives other noise. */
export const chaotic = (respond, start, problem = {}, noise = 0.02) =>
  estimation(
    (world, models, data) =>
      models.subscribe((model) => {
        const luck = world.random(`luck ${model}`);
        data.next(respond(model).map((value) => value + luck.normal(0, noise)));
      }),
    { start, loss: listMean, ...problem },
  );

const listMean = Object.assign(
  (model, report) => model.reduce((total, value, at) => total + (value - report[at]) ** 2, 0) / 2,
  {
    checksSamples: true,
    gradient: (model, report) => model.map((value, at) => value - report[at]),
    fit(size) {
      const totals = zeros(size);
      let count = 0;
      return {
        add(report) {
          count++;
          for (let at = 0; at < size; at++) totals[at] += report[at];
        },
        solve: (_start, bounds) =>
          totals.map((total, at) =>
            Math.min(bounds?.[at][1] ?? Infinity, Math.max(bounds?.[at][0] ?? -Infinity, total / count)),
          ),
      };
    },
  },
);

const bareZeroOne = ([cut], { features: [x], label }) => Number(Number(x >= cut) !== label);

/** Applicants within 1 of a threshold move up to it, unless they are honest. `blur` clouds where they see it. */
export const gaming = ({ honest = 0, blur = 0, isBare = false }) =>
  estimation(
    (world, models, data) => {
      const people = world.population('people', 2000, (random) => {
        const label = Number(random.bernoulli());
        return {
          label,
          score: random.normal(label, 1 / 3),
          games: !random.bernoulli(honest),
          error: random.normal(0, blur),
        };
      });
      people.on(models, ({ label, score, games, error }, [cut]) =>
        data.next({ label, features: [games ? gameThreshold(score, cut + error, 1) : score] }),
      );
    },
    { start: [0.5], bounds: [[-1, 3]], loss: isBare ? bareZeroOne : thresholdLoss() },
  );

/** The loss is linear in the prices. They are stable at demand / 2, and optimal at demand / 4. */
export const shop = (demands, buyers = 100) =>
  crowd(
    (prices, _trait, random) => demands.map((demand, good) => demand - 2 * prices[good] + random.normal()),
    {
      start: demands.map(() => 1),
      bounds: demands.map(() => [0, 6]),
      loss: (prices, basket) => -dot(prices, basket),
    },
    buyers,
  );

/** Neighbouring features are correlated, and the model shifts every label by `shift` · model. */
export const shiftedLabels = (truth, shift, correlation = 0.7) =>
  scenario({
    name: 'shifted-labels',
    until: 10,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('outcomes')];
      world
        .population('people', 200, () => ({}))
        .on(models, (_person, model, random) => {
          const features = random.normals(truth.length);
          for (let at = 1; at < features.length; at++) {
            features[at] = correlation * features[at - 1] + Math.sqrt(1 - correlation ** 2) * features[at];
          }
          data.next({ features, label: dot(truth, features) + dot(shift, model) + random.normal() });
        });
      platform(world, { models, data, start: zeros(truth.length), loss: squaredLoss() });
    },
  });

const PAYING = { loss: (_model, paid) => paid, train: (_paid, model) => model };

/** The performative risk is the mean of `cost(model, trait)`, whatever a refit would do. */
export const costing = (cost, bounds, size = 20, problem = {}) => {
  const start = zeros(bounds.length);
  // One stable point is found far sooner than a box full of them.
  return crowd(cost, { start, bounds, ...PAYING, train: () => start, ...problem }, size);
};

/** Each firm chooses one number, and pays its own `cost(choices, trait)`. */
export const competing = (costs) =>
  scenario({
    name: 'competing',
    until: 10,
    setup(world) {
      const choices = zeros(costs.length);
      const people = world.population('people', 10, (random) => ({ trait: random.normal() }));
      const rounds = world.channel('rounds');
      for (const [firm, cost] of costs.entries()) {
        const [models, data] = [world.channel(`choices ${firm}`), world.channel(`costs ${firm}`)];
        models.subscribe(([choice]) => {
          choices[firm] = choice;
          if (firm === costs.length - 1) rounds.next();
        });
        people.on(rounds, ({ trait }) => data.next(cost(choices, trait) + 0.05 * trait), { name: `at ${firm}` });
        platform(world, { name: `firm${firm}`, models, data, start: [0], bounds: [[-2, 2]], ...PAYING });
      }
    },
  });

/** A line is drawn between two classes under 0-1 loss. They lie on either side of the line `best(model)`. */
export const dividing = (best, size = 60) =>
  crowd(
    (model, trait, random) => {
      const [[intercept, slope], across, isAbove] = [best(model), random.normal(), random.bernoulli()];
      return { across, up: intercept + slope * across + (isAbove ? 1 : -1) + trait / 1.5, isAbove };
    },
    {
      start: [0, 0],
      bounds: zeros(2).map(() => [-3, 3]),
      loss: (line, { across, up, isAbove }) => Number(up >= line[0] + line[1] * across !== isAbove),
    },
    size,
  );

/** Milli et al.'s lending: a score is the chance of repaying, and whoever is within `reach` of the threshold moves up to it. */
export const lending = ({ reach = 0.25, size = 2000, honest = 0, ...problem }) =>
  crowd(
    ([cut], _trait, random) => {
      const score = random.uniform();
      const label = Number(random.bernoulli(score));
      return { label, features: [random.bernoulli(honest) ? score : gameThreshold(score, cut, reach)] };
    },
    { start: [0.5], bounds: [[0, 1]], loss: thresholdLoss(), ...problem },
    size,
  );

/** A threshold on uniform scores, whose labels are 1 with the chance `chance(score, threshold)`. */
export const labelling = (chance, size = 2000, problem = {}) =>
  crowd(
    ([cut], _trait, random) => {
      const score = random.uniform();
      return { features: [score], label: Number(random.uniform() < chance(score, cut)) };
    },
    { start: [0.1], bounds: [[0, 1]], loss: thresholdLoss(), ...problem },
    size,
  );

/** Two camps of equal expected size lie beyond 1 and 2, and follow the model a little. The refit is the median. */
export const camps = (size = 300) =>
  crowd(
    ([model], trait) => model / 5 + trait / 4 + (trait > 0 ? 2 : 1),
    { bounds: [[0, 4]], loss: ([model], report) => Math.abs(model - report) },
    size,
  );
