import { type Learner, overriding, type World } from 'performative';

/** Keeps the problem's first model until `time`, a whole number of rounds, and only then lets `learner` begin. */
export const startingAt =
  (world: World, time: number, learner: Learner): Learner =>
  (problem, random) => {
    const learning = learner(problem, random);
    if (time === 0) return learning;
    return overriding(learning, {
      first: undefined,
      observe(sample, model) {
        if (world.now >= time) learning.observe(sample, model);
      },
      update() {
        if (world.now < time) return undefined;
        return world.now === time ? learning.first : learning.update();
      },
    });
  };
