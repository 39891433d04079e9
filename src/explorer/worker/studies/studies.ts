import { analyze } from '../../../analysis/equilibria/analyze.ts';
import { DistributionProbe } from '../../../analysis/probe/distribution-probe.ts';
import { refitsOf } from '../../../analysis/probe/measures.ts';
import { extent, spread } from '../../../charts/chart.ts';
import { chartsOf, componentsOf } from '../../../charts/series.ts';
import { RunError } from '../../../kernel/errors.ts';
import { estimateEach } from '../../../math/statistics.ts';
import { evenlySpaced } from '../../../math/vectors.ts';
import type { Runner } from '../../../scenario/runner.ts';
import { run } from '../../../scenario/simulation.ts';
import type { View } from '../../view.ts';
import { runOf } from '../inputs.ts';
import { scout } from '../pilot-run.ts';

/** Tells the page how far a long piece of work has come. */
export type Report = (progress: string) => void;

const RESPONSE_INTERVALS = 32;

function counting(report: Report): Runner {
  let runs = 0;
  return async (job, scenario, input) => {
    const output = job.perform(scenario, input);
    if (++runs % 10 === 0) report(`${runs} runs`);
    return output;
  };
}

/** What `performative analyze` finds and, for a model of one number, the refit that answers each deployed model. */
export async function landscape(view: View, report: Report) {
  const { scenario, inputs } = runOf(view);
  const options = { ...inputs, runner: counting(report) };
  const analysis = await analyze(scenario, options);
  const { curve, settling } = analysis;
  if (!settling || curve?.from.length !== 1) return { analysis };
  const probe = await DistributionProbe.open(scenario, { ...options, replicates: 2 });
  probe.window = settling;
  const deployed = evenlySpaced(...extent(curve.points.map(({ position }) => position)), RESPONSE_INTERVALS);
  const readings = await Promise.all(deployed.map((model) => probe.read([model], { refit: true })));
  return { analysis, response: { deployed, refit: readings.map((one) => estimateEach(refitsOf(one))[0].value) } };
}

/** How the first component of each series ends: its last value, and its range over the last quarter of the run. */
export function ending(view: View): Record<string, { value: number; swing: number }> {
  const { scenario, inputs } = runOf(view);
  try {
    const { series, diverged } = run(scenario, inputs);
    const endings = Object.entries(diverged ? {} : series).map(([name, one]) => {
      const [values = []] = componentsOf(one);
      const late = values.filter((_value, index) => one.times[index] >= 0.75 * inputs.until);
      return [name, { value: values.at(-1) ?? Number.NaN, swing: spread(late) }];
    });
    return Object.fromEntries(endings);
  } catch (error) {
    if (error instanceof RunError) return {};
    throw error;
  }
}

/** The start of a scenario's first chart in which something moves, for its card in the gallery. */
export function sketch(view: View) {
  const { scenario, inputs } = runOf(view);
  try {
    const charts = chartsOf({ series: Object.fromEntries(scout(scenario, inputs).series) });
    return charts.find(({ layers }) => layers.some((layer) => layer.kind === 'line' && spread(layer.y) > 0));
  } catch {
    // A scenario that fails says why on its own page.
    return undefined;
  }
}
