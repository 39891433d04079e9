import {
  bestChoice,
  type Example,
  gameThreshold,
  InputError,
  type Model,
  type Platform,
  param,
  platform,
  scenario,
  sum,
  thresholdLoss,
  type Vector,
} from 'performative';
import { cautiousRetraining, MARKS } from './firm.ts';
import { guide } from './guide.ts';
import { checkedTree, grow, type Tree, treeLoss, waysIn } from './tree.ts';

/** The standard deviation of a score around the applicant's label. */
const TEST_NOISE = 1 / 3;
/** How far coaching can raise an applicant's scores, in all. */
const REACH = 1;
const TREE_DEPTH = 3;

/** The least rise in scores that seems to get the applicant hired, if one is within reach. */
function gameTree(scores: Vector, tree: Tree, error: number): Vector {
  const ways = waysIn(tree, scores, error).filter((way) => sum(way) - sum(scores) <= REACH);
  return ways.length === 0 ? scores : ways[bestChoice(ways.map((way) => -sum(way)))];
}

export default scenario({
  name: 'hiring',
  about: 'Is there a pass mark that retraining leaves alone, when applicants game it?',
  params: {
    applicants: param.count(2_000, { min: 2, about: 'Half of them are able. All apply in every round' }),
    honest: param.lever(param.real(0, { min: 0, max: 1, about: 'The share who never game' })),
    blur: param.lever(param.real(0, { min: 0, max: 2, about: 'The spread of their errors about the mark' })),
    start: param.real(0.5, { min: MARKS[0], max: MARKS[1], about: 'The first pass mark' }),
    margin: param.real(0.005, {
      min: 0,
      max: 1,
      about: 'The least risk that a refit must save, for the firm to move its mark',
    }),
    raise: param.real(0.02, { min: 0, max: 1, about: 'The least by which it raises the mark' }),
    screen: param.choice('threshold', ['threshold', 'tree'], { about: 'One test and a mark, or several and a tree' }),
    tests: param.count(3, { max: 20, about: 'How many scores a tree sees' }),
    learner: param.learner('retrain', { about: 'Any other choice, or setting, ignores margin and raise' }),
  },
  until: 60,
  guide,
  setup(world, { applicants: size, honest, blur, start, margin, raise, screen, tests, learner }) {
    const data = world.channel<Example>('applications');
    const applicants = world.population('applicants', size, (random, id) => ({
      label: id % 2,
      /** Those with the least are the honest share. */
      cunning: random.uniform(),
      /** In units of `blur`. */
      misjudgement: random.normal(),
      gamed: 0,
    }));

    /** Each round, everyone sits `count` tests, and those who game show what `game` makes of their scores. */
    function open<M>(count: number, game: (scores: Vector, model: M, error: number) => Vector) {
      const models = world.channel<M>('models');
      applicants.on(models, (applicant, model, random) => {
        const scores = random.normals(count, applicant.label, TEST_NOISE);
        const features =
          applicant.cunning < honest.value ? scores : game(scores, model, blur.value * applicant.misjudgement);
        applicant.gamed = sum(features) - sum(scores);
        data.next({ features, label: applicant.label });
      });
      return { models, data };
    }

    function report<M>(firm: Platform<Example, M>): void {
      world.record('risk', firm.average(firm.problem.loss));
      world.recordAll(firm.roundEnds, { gaming: () => applicants.mean(({ gamed }) => Number(gamed > 0)) });
    }

    if (screen === 'threshold') {
      report(
        platform(world, {
          ...open<Model>(1, ([score], [mark], error) => [gameThreshold(score, mark + error, REACH)]),
          learner: learner.isDefault ? cautiousRetraining({ margin, raise }) : learner,
          start: [start],
          names: ['mark'],
          bounds: [MARKS],
          loss: thresholdLoss(),
        }),
      );
      return;
    }
    if (!learner.isDefault)
      throw new InputError('A tree is regrown each round. Leave out either screen=tree or the learner.');
    report(
      platform<Example, Tree>(world, {
        ...open(tests, gameTree),
        start: { test: 0, mark: start, below: { hire: false }, above: { hire: true } },
        train: (samples) => grow(samples, TREE_DEPTH),
        loss: treeLoss,
        fromJson: (json: Tree) => checkedTree(json, tests),
      }),
    );
  },
});
