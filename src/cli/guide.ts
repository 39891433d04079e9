import { withModelNames } from '../learning/platform/model-names.ts';
import { type Guide, guideOf } from '../scenario/guide/guide.ts';
import type { ResultData } from '../scenario/result.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { type RunOptions, start } from '../scenario/simulation.ts';

/** For a result from another thread. Only a world knows its models' names, so one is set up if they are needed. */
export function guideFor(scenario: Scenario, { params }: RunOptions, { series }: ResultData): Guide {
  const guide = guideOf(scenario, params);
  const lacksNames = Object.entries(series).some(
    ([name, { values }]) =>
      /(^|\.)model$/.test(name) && [values[0]].flat().length > 1 && !guide.series?.[name]?.components,
  );
  return lacksNames ? withModelNames(guide, start(scenario, { params }).world) : guide;
}
