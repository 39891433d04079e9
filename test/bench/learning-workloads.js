// The work that learning.js times. As a program, it prints the ratios of one row.
import { fileURLToPath } from 'node:url';
import {
  createLearner,
  defineLoss,
  dot,
  learnerNames,
  logistic,
  logisticLoss,
  meanLoss,
  platform,
  run,
  scenario,
  squaredLoss,
  zeros,
} from 'performative';
import { cpuSeconds, median, printRow } from './measure.js';

export const SIZES = [2, 20].flatMap((features) => [
  { features, people: 100, rounds: 300 },
  { features, people: 5_000, rounds: 50 },
]);

const truthOf = (features) => zeros(features).map((_, at) => Math.cos(at) / Math.sqrt(features));

/** Outcomes follow the features, and in part the prediction. */
function regression(count) {
  const truth = truthOf(count);
  const outcome = (model, features) => dot(truth, features) + 0.3 * dot(model, features);
  return {
    outcome,
    respond: (model, features, random) => ({ features, label: outcome(model, features) + random.normal() }),
    start: zeros(count),
    loss: squaredLoss(),
  };
}

function classes(count) {
  const { outcome, start } = regression(count);
  const respond = (model, features, random) => ({
    features,
    label: Number(random.bernoulli(logistic(outcome(model, features)))),
  });
  return { respond, start, loss: logisticLoss({ ridge: RIDGE }) };
}

const reports = () => ({
  respond: ([model], _features, random) => random.normal(1 + 0.3 * model),
  start: [0],
  loss: meanLoss(),
});

const inBox = (count) => ({ ...regression(count), bounds: zeros(count).map(() => [-2, 2]) });

const onSimplex = (count) => ({ ...regression(count), start: zeros(count).fill(1 / count), simplex: true });

/** The platform knows how people respond, and needs to fit nothing. */
const withResponse = (count) => ({
  ...regression(count),
  response(deployments) {
    const samples = deployments.at(-1).samples.slice(0, 1_000);
    return (model) => samples.map(({ features, label }) => ({ features, label: label + 0.3 * dot(model, features) }));
  },
});

/** For learners that refuse a plain regression. */
const PROBLEMS = {
  'confidence-bounds': inBox,
  'lipschitz-bandit': inBox,
  'plug-in': withResponse,
  exponentiated: onSimplex,
  median: reports,
  trimmed: reports,
};

const RIDGE = 0.01;
const squaredError = (model, { features, label }) => (dot(model, features) - label) ** 2 / 2;

function squaredErrorGradient(model, { features, label }) {
  const error = dot(model, features) - label;
  return features.map((feature) => error * feature);
}

function huber(model, { features, label }) {
  const error = Math.abs(dot(model, features) - label);
  return error < 1 ? error ** 2 / 2 : error - 0.5;
}

function crossEntropy(model, { features, label }) {
  const score = dot(model, features);
  return Math.log1p(Math.exp(score)) - label * score + (RIDGE / 2) * dot(model, model);
}

/** Each row is a problem and a change to it. It is timed against the same problem with only the change `against`. */
export const LEARNERS = Object.fromEntries(
  learnerNames
    .filter((learner) => learner !== 'retrain' && learner !== 'frozen')
    .map((learner) => [`\`${learner}\``, { problem: PROBLEMS[learner] ?? regression, change: { learner } }]),
);

export const LOSSES = {
  'A mean': { problem: reports, change: { loss: ([model], report) => (model - report) ** 2 / 2 } },
  'Squared error': { problem: regression, change: { loss: squaredError } },
  'Squared error, with its gradient': {
    problem: regression,
    change: { loss: defineLoss({ value: squaredError, gradient: squaredErrorGradient }) },
  },
  'Squared error, under `gradient`': {
    problem: regression,
    change: { loss: squaredError, learner: 'gradient' },
    against: { learner: 'gradient' },
  },
  "Huber's loss, against squared error": { problem: regression, change: { loss: huber } },
  'Logistic loss': { problem: classes, change: { loss: crossEntropy } },
};

function secondsOf({ respond, outcome: _, learner = 'retrain', ...problem }, { features, people, rounds }) {
  function setup(world) {
    const [models, data] = [world.channel('models'), world.channel('data')];
    world
      .population('people', people, (random) => ({ features: random.normals(features) }))
      .on(models, (person, model, random) => data.next(respond(model, person.features, random)));
    platform(world, { models, data, learner: createLearner(learner), ...problem });
  }
  return cpuSeconds(() => run(scenario({ name: 'learning', until: rounds, setup })));
}

const [MOST_PAIRS, ENOUGH_SECONDS] = [5, 0.3];

function ratioOf({ problem, change, against }, size) {
  const [ours, theirs] = [change, against].map(
    (parts) => () => secondsOf({ ...problem(size.features), ...parts }, size),
  );
  // Otherwise one side would pay for compiling the kernel.
  theirs();
  const ratios = [];
  for (let spent = 0; ratios.length < MOST_PAIRS && spent < ENOUGH_SECONDS; ) {
    const pair = [ours(), theirs()];
    ratios.push(pair[0] / pair[1]);
    spent += pair[0] + pair[1];
  }
  return median(ratios);
}

function cellOf(row, size) {
  // A mean has no features, so one width will do.
  if (row.problem === reports && size.features > SIZES[0].features) return '';
  try {
    return ratioOf(row, size).toFixed(1);
  } catch (error) {
    if (!/does not suit this problem/.test(error.message)) throw error;
    return 'refuses';
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const name = process.argv[2];
  printRow([name, ...SIZES.map((size) => cellOf({ ...LEARNERS, ...LOSSES }[name], size))]);
}
