import { caseOf, drawCases, drawnIn, identityOf, keyOf, type Named } from '../../../claims/cases/cases.ts';
import { check, quick } from '../../../claims/check.ts';
import type { Claim } from '../../../claims/claim.ts';
import { evidenceOf, verdictText } from '../../../claims/verdicts/explain.ts';
import { mapValues } from '../../../kernel/copy.ts';
import { InputError } from '../../../kernel/errors.ts';
import { settingText } from '../../../scenario/command.ts';
import { prefixed, type View } from '../../view.ts';
import { entryOf, idOf } from '../catalogue.ts';
import type { Report } from './futures.ts';

interface Which {
  scenario: string;
  index: number;
}

const claimAt = ({ scenario, index }: Which) => entryOf(scenario).claims[index];

/** The run of one case. There is none if it needs a learner or table that only code can give. */
export function viewOfCase(claim: Claim, values: Named): View | undefined {
  const { scenario, given = {} } = claim;
  const drawn = mapValues(given, (_range, name) => values[name]);
  const { params = {}, until = scenario.until, interventions } = caseOf(claim, drawn).options;
  const isText = (value: unknown) => Array.isArray(value) || Object(value) !== value;
  if (!Object.values(params).every(isText)) return undefined;
  const settings = mapValues(params, settingText);
  return {
    scenario: idOf(scenario),
    ...prefixed(settings, 'set.'),
    until: String(until),
    interventions: interventions && JSON.stringify(interventions),
    // A drawn function cannot be written down, and then the run is shown without its claim.
    ...(identityOf(JSON.parse(keyOf(drawn))) === identityOf(drawn) && { claim: claim.name, case: keyOf(drawn) }),
  };
}

/** The run of the first case that a check tries. */
export function example(which: Which): View {
  const claim = claimAt(which);
  const [draw] = drawCases(claim, 1, 1).draws;
  const view = draw && viewOfCase(claim, drawnIn(draw));
  if (view) return view;
  throw new InputError(`No case of "${claim.name}" can be written as an address, so it can only be checked.`);
}

/** Checks one of a scenario's claims, as `performative check` does, with or without `--quick`. */
export async function verdict(asked: Which & { thorough: boolean }, tell: Report) {
  const claim = claimAt(asked);
  const report = await check(claim, {
    ...(!asked.thorough && quick),
    onProgress: ({ done, cases }) => tell(`case ${done + 1} of ${cases}`),
  });
  const { counterexample } = report;
  const view = counterexample && viewOfCase(claim, counterexample.params);
  return {
    passed: report.passed,
    text: verdictText(report),
    evidence: evidenceOf(report),
    counterexample: view && {
      ...view,
      seed: String(counterexample.seed),
      time: view.until,
      check: view.claim && (asked.thorough ? 'thorough' : 'quick'),
    },
  };
}
