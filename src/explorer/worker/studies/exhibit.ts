// One case of a claim, as an address names it: what the claim expects of the run on the page, and what a check finds.

import { showModel } from '../../../charts/analysis.ts';
import { type Chart, intervals, type Trace } from '../../../charts/chart.ts';
import { seriesChart, withNames } from '../../../charts/series.ts';
import { formatNumber, listOf, showInterval } from '../../../charts/text.ts';
import { caseOf, keyOf, type Named } from '../../../claims/cases/cases.ts';
import { Trial } from '../../../claims/cases/trial.ts';
import { check, quick } from '../../../claims/check.ts';
import { type Claim, inCase, type Rival } from '../../../claims/claim.ts';
import { type Expectation, expectationsFor } from '../../../claims/expectation.ts';
import { mapValues } from '../../../kernel/copy.ts';
import { InputError, unknownName } from '../../../kernel/errors.ts';
import { replayCommand, settingText } from '../../../scenario/command.ts';
import type { Guide } from '../../../scenario/guide/guide.ts';
import { componentName, paramTerm, seriesTerm } from '../../../scenario/guide/names.ts';
import { inThisThread } from '../../../scenario/runner.ts';
import { run } from '../../../scenario/simulation.ts';
import { runPart, type View } from '../../view.ts';
import { entryOf } from '../catalogue.ts';
import { runOf } from '../inputs.ts';
import { envelopeOf, linesIn } from '../series-charts.ts';
import { levelLines, predictionOf } from '../theory.ts';
import { futureOf, type Report } from './futures.ts';
import { readingsOf } from './readings.ts';
import { viewOfCase } from './verdicts.ts';

/** Lines to add to the charts of the run, by series. */
export type Overlays = Record<string, Trace[]>;

const EXPECTED = 'the claim expects';

function caseIn(view: View): { claim: Claim; drawn: Named } {
  const { claims } = entryOf(view.scenario);
  const claim = claims.find(({ name }) => name === view.claim);
  const names = claims.map(({ name }) => name);
  if (!claim) throw new InputError(unknownName('claim', view.claim ?? '', names));
  try {
    const drawn = JSON.parse(view.case ?? '{}');
    if (keyOf(Object.keys(drawn).sort()) === keyOf(Object.keys(claim.given ?? {}).sort())) return { claim, drawn };
  } catch {
    // The message below serves for text that is no JSON too.
  }
  throw new InputError('The address does not hold a case of this claim. Check the claim again, under Claims.');
}

/** The levels that a claim expects of series: those that it `predicts`, or else those that its measure reads. */
function levelsOf(claim: Claim, drawn: Named, seed: number, guide: Guide): Overlays {
  const { values, options } = caseOf(claim, drawn);
  const { predicts, scenario } = claim;
  const until = options.until ?? scenario.until;
  if (predicts) {
    const { series, expected } = predictionOf(claim, predicts, values);
    return { [series]: levelLines(EXPECTED, { expected, until }, until) };
  }
  if (!claim.measure) return {};
  const result = run(scenario, { ...options, seed });
  const readings = readingsOf(claim, values, result);
  const overlays: Overlays = {};
  readings.forEach((reading, at) => {
    if (!reading) return;
    const { series, time, index, isList } = reading;
    const { labels } = result.series[series];
    const part = isList ? ` of ${componentName(seriesTerm(guide, series), index, labels)}` : '';
    const expected = [expectationsFor(inCase(claim.expect, values), readings.length)[at]];
    overlays[series] = [...(overlays[series] ?? []), ...levelLines(EXPECTED + part, { expected, until: time }, until)];
  });
  return overlays;
}

/** What can be said of a case without checking it. `home` is its own view, if the page has since left that run. */
export function exhibit(view: View): { isControl: boolean; overlays: Overlays; home?: View } {
  const { claim, drawn } = caseIn(view);
  const { scenario, inputs, guide } = futureOf(runPart(view));
  const own = { ...viewOfCase(claim, drawn), seed: view.seed };
  const isControl = claim.expected === 'refuted';
  const isCase = replayCommand(scenario, inputs) === replayCommand(scenario, runOf(own).inputs);
  return isCase
    ? { isControl, overlays: levelsOf(claim, drawn, inputs.seed, guide) }
    : { isControl, overlays: {}, home: own };
}

async function rivalIn(claim: Claim, drawn: Named, component: number): Promise<Rival | undefined> {
  const rivals = new Map<number, Rival>();
  const onRival = (index: number, rival: Rival) => rivals.set(index, rival);
  if (claim.experiment) await new Trial(claim, drawn, 1, 'rival', { runner: inThisThread, onRival }).growTo(1);
  return rivals.get(component);
}

function describeRival({ params = {}, until, interventions = [], insteadOf }: Rival, guide: Guide): string {
  if (insteadOf) {
    const deployed = interventions
      .filter(({ at, hold }) => at === 0 && hold)
      .flatMap(({ deploy }) => deploy as number[]);
    return `The better rival is the model ${showModel(deployed)}, in place of ${showModel(insteadOf)}. The charts below also show the run in which it is deployed throughout.`;
  }
  const changes = [
    ...Object.entries(params).map(([name, value]) => `${paramTerm(guide, name).label} ${settingText(value)}`),
    ...(until === undefined ? [] : [`an end at time ${until}`]),
    ...(interventions.length > 0 ? ['interventions of its own'] : []),
  ];
  return `The rival is the run with ${listOf(changes) || 'the same settings'}. The charts below show it too.`;
}

function rivalLines(view: View, { insteadOf: _, ...change }: Rival): Overlays {
  const { scenario, inputs, guide } = futureOf(runPart(view));
  const { series } = run(scenario, { ...inputs, ...change, params: { ...inputs.params, ...change.params } });
  return mapValues(series, (one, name) =>
    linesIn(seriesChart(name, withNames(one, seriesTerm(guide, name)))).map(({ label, ...line }) =>
      envelopeOf({
        ...line,
        ...(label ? { label: `${label}, rival`, dashed: true } : { label: 'the rival', meaning: 'whatIf' }),
      }),
    ),
  );
}

const showExpected = ({ kind, value, low, high }: Expectation) =>
  kind === 'inside' ? `between ${formatNumber(low)} and ${formatNumber(high)}` : showInterval({ value, low, high });

/** What a component of a claim's measure is, in a reader's words. */
function subjectOf(view: View, { of }: Expectation, component?: number): string {
  const { scenario, inputs, guide } = futureOf(runPart(view));
  if (of?.startsWith('the gain from')) return 'the gain from deviating';
  if (of)
    return of.replace(/(?<=\bof )[\w.]+/g, (word) => (guide.series?.[word] ? seriesTerm(guide, word).label : word));
  const { claim, drawn } = caseIn(view);
  const { values, options } = caseOf(claim, drawn);
  const readings = claim.measure ? readingsOf(claim, values, run(scenario, { ...options, seed: inputs.seed })) : [];
  const reading = readings[component ?? (readings.length === 1 ? 0 : -1)];
  if (!reading) return 'its measure';
  const { series, index, isList, time } = reading;
  return `${seriesTerm(guide, isList ? `${series}[${index}]` : series).label} at time ${formatNumber(time)}`;
}

const VERDICTS = {
  refuted: 'So this case refutes the claim.',
  holds: 'On the seeds tried, the claim holds in this case.',
  inconclusive: 'That does not settle this case.',
};

/** One run refutes an exact claim. The run on the page may be a rare one, which a check need not meet again. */
function breachIn(view: View, claim: Claim, drawn: Named) {
  if (!claim.exact || !claim.measure) return undefined;
  const { values, options } = caseOf(claim, drawn);
  const numbers = [claim.measure(run(claim.scenario, { ...options, seed: runOf(view).inputs.seed }), values)].flat();
  const expectations = expectationsFor(inCase(claim.expect, values), numbers.length);
  const component = numbers.findIndex((value, at) => value < expectations[at].low || value > expectations[at].high);
  if (component < 0) return undefined;
  const value = numbers[component];
  const [expected, measured] = [expectations[component], { value, low: value, high: value }];
  return { verdict: 'refuted' as const, expected, measured, component, basis: 'This run gives' };
}

async function checkCase(view: View, claim: Claim, drawn: Named, tell: Report) {
  const { verdict, counterexample, undecidedExample, judged, replicates, reason } = await check(claim, {
    ...(view.check !== 'thorough' && quick),
    only: drawn,
    onProgress: (progress) => tell(`${progress.replicates} seeds`),
  });
  const example = counterexample ?? undecidedExample;
  const decisive = example ?? judged.at(0);
  if (!decisive) throw new InputError(reason ?? 'Nothing could be measured.');
  const { expected, measured } = decisive;
  const basis = claim.exact
    ? 'A run gives'
    : `On average over ${example?.replicates ?? replicates} seeds, the agents give`;
  return { verdict, expected, measured, component: example?.component, basis };
}

/** Checks the one case, with the effort that the address names. */
export async function judgeExhibit(view: View, tell: Report) {
  const { claim, drawn } = caseIn(view);
  const { verdict, expected, measured, component, basis } =
    breachIn(view, claim, drawn) ?? (await checkCase(view, claim, drawn, tell));
  const rival = verdict === 'refuted' ? await rivalIn(claim, drawn, component ?? 0) : undefined;
  const what = subjectOf(view, expected, component);
  const chart: Chart = {
    title: 'expected and measured',
    x: { label: what },
    y: { label: '' },
    layers: [
      { ...intervals([['expected', expected]]), meaning: 'predicted' },
      { ...intervals([['measured', measured]]), meaning: 'actual' },
    ],
  };
  return {
    isRefuted: verdict === 'refuted',
    sentences: [
      `The claim expects ${what} to be ${showExpected(expected)}. ${basis} ${showInterval(measured)}. ${VERDICTS[verdict]}`,
      ...(rival ? [describeRival(rival, futureOf(runPart(view)).guide)] : []),
    ],
    chart,
    overlays: rival ? rivalLines(view, rival) : {},
  };
}
