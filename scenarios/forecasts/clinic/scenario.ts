import { type Example, type Model, param, platform, scenario, score, squaredLoss } from 'performative';
import { guide } from './guide.ts';

/** The patient's frailty, and whether they fell ill. Like many records, it does not say who was warned. */
type Chart = Example;

const expectsIllness = (model: Model, features: Chart['features']) => score(model, features) > 0.5;

export default scenario({
  name: 'clinic',
  about: 'What does accuracy mean, when patients act on what they are told?',
  params: {
    patients: param.count(4_000, { about: 'How many are seen each round' }),
    warnings: param.lever(
      param.choice('doctor', ['doctor', 'model', 'coin'], {
        about: 'Who warns patients: a doctor who knows their risk, the model fitted to the charts, or a coin',
      }),
    ),
    heed: param.lever(
      param.real(0.8, { min: 0, max: 1, about: 'The chance that a warned patient averts the illness' }),
    ),
    conform: param.lever(
      param.real(0, { min: 0, max: 1, about: 'The chance that the outcome just follows what the patient was told' }),
    ),
    learner: param.learner('retrain', { about: 'How the model learns from the charts' }),
  },
  until: 12,
  guide,
  setup(world, { patients: size, warnings, heed, conform, learner }) {
    const models = world.channel<Model>('models');
    const charts = world.channel<Chart>('charts');
    const patients = world.population('patients', size, (random) => ({
      frailty: random.uniform(),
      fellIll: false,
      warned: false,
    }));

    patients.on(models, (patient, model, random) => {
      const features = [patient.frailty];
      // All four are always drawn, so that runs with different warnings have common random numbers.
      const heads = random.bernoulli();
      const isStricken = random.bernoulli(patient.frailty);
      const takesCare = random.bernoulli(heed.value);
      const conforms = random.bernoulli(conform.value);

      if (warnings.value === 'coin') patient.warned = heads;
      else patient.warned = warnings.value === 'doctor' ? patient.frailty > 0.5 : expectsIllness(model, features);
      patient.fellIll = conforms ? patient.warned : isStricken && !(patient.warned && takesCare);
      charts.next({ features, label: Number(patient.fellIll) });
    });

    world.recordAll(models, {
      accuracy: () => patients.mean(({ warned, fellIll }) => Number(warned === fellIll)),
      illness: () => patients.mean(({ fellIll }) => Number(fellIll)),
      warned: () => patients.mean(({ warned }) => Number(warned)),
    });
    const clinic = platform(world, {
      models,
      data: charts,
      learner,
      start: [1, 0],
      names: ['weight of frailty', 'intercept'],
      loss: squaredLoss(),
    });
    world.record(
      'modelAccuracy',
      clinic.average((model, { features, label }) => Number(expectsIllness(model, features) === (label === 1))),
    );
  },
});
