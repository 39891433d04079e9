import { mean, type Result } from 'performative';
import { atLeast, atMost, type Bench, claim, control, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

// Each world is an average over many films and viewers, so there is no rare regime to wait for.
const common = { scenario, rarest: 0.2, searchEffort: 0.1, params: { viewers: 80, films: 60 }, until: 10 };

const lately = (result: Result, series: string) => mean(result.trace(series).slice(-4));

/** The error and the variety as shares of those in a world that keeps its first model, and the gain in enjoyment. */
async function effectsOfRetraining({ run }: Bench<typeof scenario.params>) {
  const [learning, kept] = [await run(), await run({ params: { retrains: false } })];
  return {
    error: learning.last('testRmse') / kept.last('testRmse'),
    variety: lately(learning, 'variety') / lately(kept, 'variety'),
    enjoyment: lately(learning, 'enjoyment') - lately(kept, 'enjoyment'),
  };
}

const narrows = claim({
  ...common,
  name: 'where tastes are alike and the first model overfits, retraining lowers the error and narrows what is watched',
  given: { taste: oneOf(0, 0.5) },
  params: { ...common.params, ridge: 1 },
  async experiment(_params, bench) {
    const { error, variety, enjoyment } = await effectsOfRetraining(bench);
    return [error, variety, enjoyment];
  },
  expect: [atMost(0.98), atMost(0.97), atLeast(0.05)],
});

const widens = claim({
  ...common,
  name: 'where tastes differ and the first model is too cautious to see it, retraining widens what is watched',
  given: { taste: oneOf(2, 3) },
  params: { ...common.params, ridge: 15 },
  async experiment(_params, bench) {
    const { error, variety } = await effectsOfRetraining(bench);
    return [error, variety];
  },
  expect: [atMost(0.97), atLeast(1.1)],
});

const lifts = claim({
  ...common,
  name: 'one viewer in twenty is enough to put a middling film on a tenth more of all pages',
  given: { fans: oneOf(0.05, 0.3) },
  async experiment(_params, { run }) {
    const [boosted, alone] = [await run(), await run({ params: { fans: 0 } })];
    return mean(boosted.trace('exposure')) - mean(alone.trace('exposure'));
  },
  expect: atLeast(0.1),
});

const fallOf = (result: Result) => result.at(0, 'testRmse') - result.last('testRmse');

const slowed = claim({
  ...common,
  name: 'a strike by four viewers in five, or ratings that come twenty weeks late, slow the fall of the error',
  given: { cause: oneOf('strike', 'lag') },
  async experiment({ cause }, { run }) {
    const params = cause === 'strike' ? { fans: 0.8, tactic: 'strike' as const } : { lag: 20 };
    return fallOf(await run()) - fallOf(await run({ params }));
  },
  expect: atLeast(0.02),
});

export default [
  narrows,
  widens,
  lifts,
  slowed,
  control(narrows, 'even if viewers ignore what it recommends', { params: { browse: 1, viewers: 20 } }),
  control(lifts, 'even if the recommender keeps its first model', { params: { retrains: false, viewers: 20 } }),
];
