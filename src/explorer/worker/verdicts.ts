import { mapValues } from '../../analysis/fork.ts';
import { caseOf } from '../../claims/cases.ts';
import { check, quick } from '../../claims/check.ts';
import type { Claim } from '../../claims/claim.ts';
import { evidenceOf, verdictText } from '../../claims/explain.ts';
import type { Example } from '../../claims/report.ts';
import { settingText } from '../../scenario/command.ts';
import { toStored } from '../../scenario/resolve.ts';
import { prefixed, type View } from '../view.ts';
import { entryOf, idOf } from './catalogue.ts';
import type { Report } from './studies.ts';

/** The run of a counterexample, at its end. There is none if it needs a learner or table that only code can give. */
function viewOf(claim: Claim, { params: drawn, seed }: Example): View | undefined {
  const { scenario, given = {} } = claim;
  const { options } = caseOf(
    claim,
    mapValues(given, (_range, name) => drawn[name]),
  );
  const { params = {}, until = scenario.until, interventions } = options;
  const isText = (value: unknown) => Array.isArray(value) || Object(value) !== value;
  if (!Object.values(params).every(isText)) return undefined;
  return {
    scenario: idOf(scenario),
    ...prefixed(
      mapValues(params, (value) => settingText(toStored(value))),
      'set.',
    ),
    seed: String(seed),
    until: String(until),
    time: String(until),
    interventions: interventions && JSON.stringify(interventions),
  };
}

/** Checks one of a scenario's claims, as `performative check` does, with or without `--quick`. */
export async function verdict(asked: { scenario: string; index: number; thorough: boolean }, tell: Report) {
  const claim = entryOf(asked.scenario).claims[asked.index];
  const report = await check(claim, {
    ...(!asked.thorough && quick),
    onProgress: ({ done, cases }) => tell(`case ${done + 1} of ${cases}`),
  });
  return {
    passed: report.passed,
    text: verdictText(report),
    evidence: evidenceOf(report),
    counterexample: report.counterexample && viewOf(claim, report.counterexample),
  };
}
