import { changedParams } from '../../../analysis/counterfactuals/fork.ts';
import { analyze } from '../../../analysis/equilibria/analyze.ts';
import { DistributionProbe } from '../../../analysis/probe/distribution-probe.ts';
import { refitsOf } from '../../../analysis/probe/measures.ts';
import { sobol } from '../../../analysis/sobol/sobol.ts';
import { extent, spread } from '../../../charts/chart.ts';
import { cautionsOn, INDEX_MEANINGS, onDrivers, sensitivityChart } from '../../../charts/sensitivity.ts';
import { chartsOf } from '../../../charts/series.ts';
import { InputError } from '../../../kernel/errors.ts';
import { estimateEach } from '../../../math/statistics.ts';
import { evenlySpaced } from '../../../math/vectors.ts';
import { componentName, paramTerm, readable, seriesTerm } from '../../../scenario/guide/names.ts';
import type { Runner } from '../../../scenario/runner.ts';
import { runPart, settingsIn, type View } from '../../view.ts';
import { paramsOf, runOf } from '../inputs.ts';
import { pilotRun } from '../pilot-run.ts';
import { type Findings, futureOf, type Report } from './futures.ts';

const RESPONSE_INTERVALS = 32;
/** Among fewer points, one carries much of the variance even if no run is extreme. */
const FEWEST_TO_JUDGE_TAILS = 256;

function counting(report: Report): Runner {
  let runs = 0;
  return async (job, scenario, input) => {
    const output = job.perform(scenario, input);
    if (++runs % 10 === 0) report(`${runs} runs`);
    return output;
  };
}

/**
 * What `performative analyze` finds and, for a model of one number, the refit that answers each deployed model. An
 * analysis knows no time, so a fork's changes hold from the start.
 */
export async function landscape(view: View, report: Report) {
  const { scenario, inputs, guide } = futureOf(runPart(view));
  const params = changedParams(scenario, inputs.params ?? {}, paramsOf(scenario, settingsIn(view, 'change.')));
  const options = { ...inputs, params, runner: counting(report) };
  const found = await analyze(scenario, options);
  const isList = found.platforms.length === 1 && found.names.length > 1;
  const term = seriesTerm(guide, 'model');
  const names = found.names.map((name, at, all) =>
    isList ? componentName(term, at, all.map(readable)) : readable(name),
  );
  const analysis = { ...found, names };
  const { curve, settling } = analysis;
  if (!settling || curve?.from.length !== 1) return { analysis };
  const probe = await DistributionProbe.open(scenario, { ...options, replicates: 2 });
  probe.window = settling;
  const deployed = evenlySpaced(...extent(curve.points.map(({ position }) => position)), RESPONSE_INTERVALS);
  const readings = await Promise.all(deployed.map((model) => probe.read([model], { refit: true })));
  return { analysis, response: { deployed, refit: readings.map((one) => estimateEach(refitsOf(one))[0].value) } };
}

interface Driven {
  view: View;
  isChanged: boolean;
  /** Each as `name=low:high`. */
  vary: readonly string[];
  measure: { series: string; component: number; label: string };
  samples: string;
}

/** What `performative sobol` finds, under the names that a reader knows. */
export async function drivers({ view, isChanged, vary, measure, samples }: Driven, report: Report): Promise<Findings> {
  const { scenario, inputs, guide } = futureOf(view);
  const ranges = Object.fromEntries(vary.map((text) => text.split('=')));
  if (Object.keys(ranges).length < vary.length) throw new InputError('Choose each parameter only once.');
  const found = await sobol(scenario, {
    ...inputs,
    params: Object.fromEntries(Object.entries(inputs.params ?? {}).filter(([name]) => !(name in ranges))),
    vary: ranges,
    measure: `${measure.series}.${measure.component}`,
    samples: Number(samples),
    onProgress: (done, total) => report(`${done} of ${total} runs`),
  }).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.message.replace(`${measure.series}.${measure.component}`, measure.label));
  });
  const indices = Object.entries(found.indices).map(([name, index]) => [paramTerm(guide, name).label, index]);
  const isHeavyTailed = found.isHeavyTailed && found.samples >= FEWEST_TO_JUDGE_TAILS;
  const named = {
    ...found,
    isHeavyTailed,
    measure: `the final ${measure.label}`,
    indices: Object.fromEntries(indices),
  };
  const chart = sensitivityChart(named, isChanged ? 'whatIf' : 'actual');
  return {
    sentences: [onDrivers(named), ...cautionsOn(named)],
    charts: [{ ...chart, note: `${chart.note}. ${INDEX_MEANINGS}` }],
  };
}

/** The start of a scenario's first chart in which something moves, for its card in the gallery. */
export function sketch(view: View) {
  const { scenario, inputs } = runOf(view);
  try {
    const { series, guide } = pilotRun(scenario, inputs);
    const leading = [...series].filter(([name]) => name === guide.view?.series?.[0]);
    const charts = chartsOf({ series: Object.fromEntries([...leading, ...series]) }, guide);
    return charts.find(({ layers }) => layers.some((layer) => layer.kind === 'line' && spread(layer.y) > 0));
  } catch {
    // A scenario that fails says why on its own page.
    return undefined;
  }
}
