import {
  type Bounds,
  clamp,
  type Example,
  fitOf,
  InputError,
  type Learner,
  type Model,
  platform,
  squaredLoss,
  type World,
} from 'performative';
import { map, NEVER, type Observable } from 'rxjs';
import { exampleOf, type Impression, type Ranker, rankerFromJson, tallied } from './ranker.ts';

interface Service {
  impressions: Observable<Impression>;
  /** It learns the weight. The table is only counted. */
  learner: Learner<Example>;
  viewers: number;
  /** The topics now on offer. */
  catalogue: readonly number[];
}

interface Deployments {
  ranker(): Ranker;
  /** Fires whenever a table is deployed. */
  tables: Observable<unknown>;
}

const WEIGHT_RANGE: Bounds[number] = [-3, 3];
const regression = { start: [0], bounds: [WEIGHT_RANGE], loss: squaredLoss() };

/** Each round it deploys a weight, and a table of all clicks so far. */
export function deployTable(world: World, service: Service): Deployments {
  const models = world.channel<Ranker>('models');
  const start: Ranker = { weight: 0, table: {} };
  const site = platform(world, {
    models,
    data: service.impressions,
    start,
    loss: ({ weight, table }, impression) => regression.loss([weight], exampleOf(table, impression)),
    train(impressions, previous) {
      const fit = fitOf(regression.loss, 1);
      for (const impression of impressions) fit.add(exampleOf(previous.table, impression));
      const [weight] = fit.solve([previous.weight], regression.bounds);
      return { weight, table: tallied(previous.table, impressions, service) };
    },
    learner: rankerLearner(service),
    fromJson: rankerFromJson,
  });
  world.record('model', site.learnt.pipe(map(({ weight }) => [weight])));
  return { ranker: () => site.deployed, tables: models };
}

/** It deploys the weight alone, which `analyze` can search. With no table, every past click counts as recent. */
export function deployWeight(world: World, { impressions, learner }: Service): Deployments {
  const models = world.channel<Model>('models');
  const data = impressions.pipe(map((impression) => exampleOf({}, impression)));
  const site = platform(world, { models, data, learner, ...regression });
  return { ranker: () => ({ weight: site.deployed[0], table: {} }), tables: NEVER };
}

function weightOf(model: Model): number {
  if (model.length === 1 && !Number.isNaN(model[0])) return clamp(model[0], ...WEIGHT_RANGE);
  throw new InputError(`The learner's model must be a list of 1 number, the weight, but is [${model}].`);
}

/** Like `train`, but it leaves the weight to the chosen learner, which may need a list of numbers. */
const rankerLearner =
  (service: Service): Learner<Impression, Ranker> =>
  ({ start }, random) => {
    const learning = service.learner({ ...regression, start: [start.weight] }, random);
    let ranker = { ...start, weight: weightOf(learning.first ?? [start.weight]) };
    let impressions: Impression[] = [];
    return {
      first: ranker,
      observe(impression, { weight, table }) {
        learning.observe(exampleOf(table, impression), [weight]);
        // Each impression is a new object, so it is safe to keep.
        impressions.push(impression);
      },
      update() {
        const weight = weightOf(learning.update() ?? [ranker.weight]);
        ranker = { weight, table: tallied(ranker.table, impressions, service) };
        impressions = [];
        return ranker;
      },
      adopt(deployed) {
        ranker = deployed;
        learning.adopt?.([deployed.weight]);
      },
      best: () => ({ ...ranker, weight: weightOf(learning.best?.() ?? [ranker.weight]) }),
      findings: () => ({ ...(learning.best && { estimate: learning.best() }), ...learning.findings?.() }),
    };
  };
