import {
  dot,
  type Example,
  InputError,
  type Model,
  type PredictionEffect,
  PredictionRegression,
  param,
  platform,
  type Random,
  scenario,
  score,
  squaredLoss,
} from 'performative';
import { map } from 'rxjs';
import { guide } from './guide.ts';
import { readRecords, standingWeights } from './records.ts';
import { startingAt } from './starting-at.ts';

type Answer = Example & { prediction: number };

const GENERATED_FEATURES = 3;

/** What a person is shown, given the model's score and their own standing. */
const displays = {
  linear: (scored: number) => scored,
  randomized: (scored: number, _standing: number, random: Random) => random.normal(scored, 0.5),
  discrete: (scored: number) => (scored > 0 ? 1 : -1),
  quadratic: (scored: number, standing: number) => scored + standing ** 2 / 2,
};

export default scenario({
  name: 'census',
  about: 'Can records of predictions and outcomes tell how much the one moves the other?',
  params: {
    data: param.table({ about: 'A table of people. Without one they are generated' }),
    columns: param.texts([], { about: 'The columns that describe them. Default: all but row numbers' }),
    people: param.count(2_000, { min: 10, about: 'How many to generate' }),
    direct: param.real(1, { min: -5, max: 5, about: "How much a person's standing adds to their outcome" }),
    effect: param.lever(param.real(0.4, { min: -0.95, max: 0.95, about: 'How much the prediction shown adds to it' })),
    bend: param.real(0, { min: -2, max: 2, about: 'How much the square of their standing adds to it' }),
    noise: param.real(1, { min: 0, max: 10, about: 'The standard deviation of the noise in an outcome' }),
    shown: param.lever(
      param.choice('linear', ['linear', 'randomized', 'discrete', 'quadratic'], {
        about: "The model's score as it is, with noise, as its sign, or with a squared term",
      }),
    ),
    change: param.lever(
      param.real(0, { min: 0, max: 1, about: "The chance that a person's circumstances change after a prediction" }),
    ),
    fixedRounds: param.count(4, { min: 0, max: 1_000, about: 'How many rounds pass before the model begins to learn' }),
    learner: param.learner('retrain'),
  },
  until: 10,
  guide,
  setup(world, { data: table, columns, people: size, fixedRounds, learner, ...rules }) {
    const { direct, effect, bend, noise, shown, change } = rules;
    if (!table && columns.length > 0) throw new InputError('columns are those of a table. Add --set data=FILE.');
    const draws = world.random('records');
    const records = table
      ? readRecords(table, columns)
      : Array.from({ length: size }, () => draws.normals(GENERATED_FEATURES));
    const weights = standingWeights(records, world.random('weights'));
    const standings = records.map((record) => dot(weights, record));

    const models = world.channel<Model>('models');
    const answers = world.channel<Answer>('answers');
    const people = world.population('people', records.length, (_random, id) => ({
      prediction: 0,
      outcome: 0,
      standing: standings[id],
      record: id,
    }));

    people.on(models, (person, model, random) => {
      const disturbance = random.normal(0, noise);
      const nextRecord = random.bernoulli(change.value) ? random.index(records.length) : person.record;
      person.prediction = displays[shown.value](score(model, records[person.record]), person.standing, random);
      person.record = nextRecord;
      person.standing = standings[nextRecord];
      person.outcome =
        (direct + bend * person.standing) * person.standing + effect.value * person.prediction + disturbance;
      answers.next({ features: records[nextRecord], label: person.outcome, prediction: person.prediction });
    });

    // An analyst regresses all outcomes so far on the features and the predictions shown.
    const regression = new PredictionRegression();
    const verdicts = world.channel<PredictionEffect>('verdicts');
    models.pipe(map(() => regression.estimate())).subscribe(verdicts);
    world.recordAll(verdicts, {
      identified: ({ identified }) => Number(identified),
      effect: (verdict) => (verdict.identified ? verdict.effect : undefined),
      standardError: (verdict) => (verdict.identified ? verdict.standardError : undefined),
    });

    const office = platform(world, {
      models,
      data: answers,
      learner: startingAt(world, fixedRounds, learner),
      start: [...weights, 0],
      names: [...weights.map((_, column) => `weight ${column + 1}`), 'intercept'],
      loss: squaredLoss(),
    });
    office.watch((answer) => regression.add(answer, answer.prediction));
  },
});
