import { builtInLearner } from '../learner.ts';
import { fitOf } from '../loss.ts';

export const retrain = builtInLearner({
  about: 'Refits from scratch on the samples of the last round',
  settings: {},
  start({ start, bounds, loss }) {
    let model = start;
    let fit = fitOf(loss, start.length);
    let hasSamples = false;
    return {
      observe(sample) {
        fit.add(sample);
        hasSamples = true;
      },
      update() {
        if (!hasSamples) return undefined;
        model = fit.solve(model, bounds);
        fit = fitOf(loss, start.length);
        hasSamples = false;
        return model;
      },
    };
  },
});
