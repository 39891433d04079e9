import { risk } from 'performative/analysis';
import { atLeast, between, claim, control, near } from 'performative/claims';
import clinic from './scenario.ts';

// A share among 800 patients has a standard error of at most 0.018.
const patients = 800;
const within = 0.015;

/** Models of the chance of illness: the patient's true risk, and one too vague ever to warn. */
const [sharp, vague] = [
  [1, 0],
  [0, 0.5],
];

const coin = claim({
  name: 'a coin is right (1 + conform) / 2 of the time',
  scenario: clinic,
  given: { conform: between(0, 1) },
  params: { patients, warnings: 'coin', heed: 0 },
  until: 0,
  measure: (result) => result.last('accuracy'),
  expect: ({ conform }) => near((1 + conform) / 2, { within }),
  predicts: 'accuracy',
});

const outshone = claim({
  name: 'a model fitted to the charts looks more accurate than the doctor who knows every risk',
  scenario: clinic,
  given: { heed: between(0.6, 1) },
  params: { patients },
  until: 2,
  measure: (result) => result.last('modelAccuracy') - result.last('accuracy'),
  expect: atLeast(0.15),
});

const reranks = claim({
  name: 'the true risks beat a vague model on the charts of unwarned patients, and lose to it once deployed',
  scenario: clinic,
  given: { heed: between(0.6, 1) },
  params: { patients: 250, warnings: 'model' },
  async experiment(_params, { scenario, inputs, runner }) {
    const riskOf = async (model: number[], deployed: number[]) =>
      (await risk(scenario, { ...inputs, runner, model, deployed, wait: 0, samples: 1, replicates: 2 })).value;
    const ofVague = await riskOf(vague, vague);
    return [ofVague - (await riskOf(sharp, vague)), (await riskOf(sharp, sharp)) - ofVague];
  },
  expect: atLeast(0.01),
});

export default [
  coin,
  claim({
    name: 'the more patients heed the doctor, the fewer fall ill and the less accurate the doctor looks',
    scenario: clinic,
    given: { heed: between(0, 1) },
    params: { patients },
    until: 0,
    measure: (result) => [result.last('illness'), result.last('accuracy')],
    expect: ({ heed }) => near([0.5 - 0.375 * heed, 0.75 - 0.375 * heed], { within }),
  }),
  outshone,
  control(outshone, 'even if nobody heeds a warning', { params: { heed: 0 } }),
  claim({
    name: "put in the doctor's place, that model warns nobody, and half of the patients fall ill",
    scenario: clinic,
    given: { heed: between(0.6, 1) },
    params: { patients },
    interventions: [{ at: 2, set: { warnings: 'model' } }],
    until: 2,
    measure: (result) => [result.last('illness'), result.last('accuracy')],
    expect: near(0.5, { within }),
  }),
  reranks,
  control(reranks, 'even if nobody heeds a warning', { params: { heed: 0 } }),
];
