import { createLearner, param } from 'performative';

export const RETRAINING = createLearner('retrain');

const choice = param.learner('retrain');

/** At its defaults it reaches `setup` as `RETRAINING` itself, so that any other choice can be told from it. */
export const learnerParam: typeof choice = {
  ...choice,
  toArgument(value, settings, name) {
    const usual = Object.entries(choice.settings?.(value) ?? {});
    const isDefault = value === choice.default && usual.every(([key, setting]) => settings[key] === setting.default);
    return isDefault || !choice.toArgument ? RETRAINING : choice.toArgument(value, settings, name);
  },
};
