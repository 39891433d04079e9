import { defineLoss, meanLoss, platform, scenario } from 'performative';
import { map } from 'rxjs';

/** A series `model` that follows `next`, with fresh noise in each component at every step. */
export const iterating = (next, start, { noise = 0, until = 20 } = {}) =>
  scenario({
    name: 'iterating',
    until,
    setup(world) {
      const random = world.random('noise');
      const states = world.channel('states');
      let state = start;
      world.record('model', states);
      world.at(0).subscribe(() => states.next(state));
      world.every(1).subscribe((time) => {
        state = next(state, random, time).map((value) => value + noise * random.normal());
        states.next(state);
      });
    },
  });

/** One sample a round, which is the risk of the deployed model, with noise that models may or may not share. */
export const landscape = (risk, problem, noise = 0) =>
  scenario({
    name: 'landscape',
    until: 2,
    setup(world) {
      const models = world.channel('models');
      const noiseAt = (model) => (noise ? noise * world.random(`${model} at ${world.now}`).normal() : 0);
      const data = models.pipe(map((model) => risk(model) + noiseAt(model)));
      const loss = defineLoss({
        value: (_model, sample) => sample,
        fit: () => ({ add() {}, solve: (start) => start }),
      });
      platform(world, { models, data, loss, ...problem });
    },
  });

/** People who each send `answer(model, trait)`, where traits are standard normal. */
export const crowd = (answer, problem, people = 100) =>
  scenario({
    name: 'crowd',
    until: 10,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('answers')];
      world
        .population('people', people, (random, id) => ({ id, trait: random.normal() }))
        .on(models, ({ id, trait }, model) => data.next(answer(model, trait, id)));
      platform(world, { models, data, start: [0], loss: meanLoss(), ...problem });
    },
  });
