import { InputError } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { type LearnerName, learnerNames } from '../../learning/learners/index.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { checkVariations, type Settings } from '../ranges.ts';

export interface Entries {
  /** Default: every built-in learner. One chosen in `params` always enters, with the settings given there. */
  learners?: readonly (LearnerName | Learner)[];
  /** Such as `{ lazy: { growth: 2 } }`. With a list of values, the learner enters once with each. */
  settings?: Record<string, Record<string, unknown>>;
}

export function entrantsOf(scenario: Scenario, { learners = learnerNames, settings = {} }: Entries, given: Settings) {
  const name = Object.keys(scenario.params).find((candidate) => scenario.params[candidate].kind === 'learner');
  if (name === undefined) {
    throw new InputError(`Scenario "${scenario.name}" has no learner to swap. Declare one with param.learner.`);
  }
  const isOfLearner = (key: string) => key === name || key.startsWith(`${name}.`);
  const shared = Object.fromEntries(Object.entries(given).filter(([key]) => !isOfLearner(key)));
  const chosen = resolveParams(scenario.params, given).get(name)?.value;
  const isChosen = Object.keys(given).some(isOfLearner) || typeof chosen === 'function';
  const named = learners.map((learner) => scenario.params[name].parse(learner, 'learner'));
  const values = [...new Set(isChosen ? [...named, chosen] : named)];
  const stray = Object.keys(settings).find((learner) => !values.some((value) => toStored(value) === learner));
  if (stray !== undefined) throw new InputError(`There are settings for "${stray}", which is not among the learners.`);

  const labels = values.map((value) => String(toStored(value)));
  const entrants = values.flatMap((value, at) => {
    // Functions that come from no file of their own share one label, and only their places tell them apart.
    const isShared = labels.indexOf(labels[at]) !== labels.lastIndexOf(labels[at]);
    const learner = isShared ? `${labels[at]} #${at + 1}` : labels[at];
    let variants = [{ learner, params: { ...(value === chosen ? given : shared), [name]: value } }];
    for (const [setting, input] of Object.entries(settings[learner] ?? {})) {
      if (input === undefined) continue;
      const key = `${name}.${setting}`;
      const vary = { [key]: typeof input === 'string' || Array.isArray(input) ? input : [input] };
      const [axis] = checkVariations(scenario, vary, { [name]: value }).axes;
      if ('low' in axis) throw new InputError(`List the values of ${learner}.${setting}, or write low:high:count.`);
      variants = variants.flatMap((variant) =>
        axis.values.map((one) => ({
          learner: axis.values.length > 1 ? `${variant.learner} ${setting}=${one}` : variant.learner,
          params: { ...variant.params, [key]: one },
        })),
      );
    }
    return variants;
  });
  // Risks are measured with learning stopped, under a learner that refuses no problem. One that brings its own `train`
  // suits even a platform that has none.
  const neutral = values.find((value) => typeof value === 'function' && 'train' in value) ?? 'retrain';
  return { entrants, neutral: { ...shared, [name]: neutral } };
}
