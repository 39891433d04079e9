import type { Analysis } from '../../../../analysis/equilibria/findings.ts';
import { labelledPoints, riskChart, showModel, showPlace } from '../../../../charts/analysis.ts';
import type { Chart } from '../../../../charts/chart.ts';
import { conclusionOf, definitionsFor, whyTheyDiffer } from '../../../../charts/conclusion.ts';
import { FUTURES } from '../../../../charts/palette.ts';
import { formatNumber, showInterval } from '../../../../charts/text.ts';
import { describeTrend } from '../../../../charts/trend.ts';
import { settingsIn } from '../../../view.ts';
import { WorkStatus } from '../../controls/work-status.tsx';
import { frame } from '../../state/player.ts';
import type { Output } from '../../state/remote.ts';
import { useWork } from '../../state/use-work.ts';
import { Figure } from '../figure.tsx';
import { chooseMeasure, wholeSeries } from './choices.tsx';
import { responseChart, returnChart } from './cobweb.ts';
import { EachFuture, futures, keyOf, onSharedAxes, Sentences } from './futures.tsx';

/** One for each future that has begun. */
const pathsOf = (name: string) => frame.value?.panels.find((panel) => panel.name === name)?.paths ?? [];

/** Any recorded number, round by round. */
export function Cobweb() {
  const { measure, choice } = chooseMeasure((panel) =>
    panel.paths[0]?.length > 1 && !panel.isConstant ? wholeSeries(panel) : [],
  );
  if (!measure) return <p class="note">This appears once a series of single numbers has changed.</p>;
  const paths = pathsOf(measure.series);
  const sentences = paths.map((values, future) => {
    const whose = paths.length > 1 ? FUTURES[future].label : 'in this run';
    const trend = describeTrend({ times: [...values.keys()], values: [...values] });
    const [before, last] = values.slice(-2).map((value) => formatNumber(value));
    return `So far, ${measure.label} (${whose}): ${trend}. Its latest step was from ${before} to ${last ?? before}.`;
  });
  return (
    <div class="explained">
      <div class="choices">
        {choice}
        <Sentences>{sentences}</Sentences>
        <p class="note">
          Each value is plotted against the one before it, so the diagonal is where nothing changes. A staircase closes
          in on a fixed point, or flees one. A spiral overshoots it, and a box is a cycle.
        </p>
      </div>
      <Figure chart={returnChart(measure.label, paths)} height={320} />
    </div>
  );
}

type Analyzed = Output<'landscape'>;

function chartsOf({ analysis, response }: Analyzed, future: number, all: readonly Analyzed[]): Chart[] {
  const paths = pathsOf('model');
  const stable = analysis.stable.map(({ model }) => model[0]);
  const { curve, names } = analysis;
  return [
    ...(response
      ? [responseChart(response, stable, paths[future] ?? paths[0] ?? [], all.length > 1 ? future : undefined)]
      : []),
    ...(curve ? [riskChart(curve, labelledPoints(analysis), names, FUTURES[future].meaning)] : []),
  ];
}

export function Landscape() {
  const views = futures.value;
  const isChanged = (future: number) => Object.keys(settingsIn(views[future], 'change.')).length > 0;
  const work = useWork<Analyzed[]>(
    async ({ spawn, report }) => {
      const remote = spawn();
      const found = [await remote.call('landscape', views[0], report)];
      // Deploying a model by hand changes the path, but not how the agents respond.
      if (views.length > 1) found.push(isChanged(1) ? await remote.call('landscape', views[1], report) : found[0]);
      return found;
    },
    [views],
    keyOf('landscape', views),
  );
  const analyses = work.output ?? [];
  const charts = analyses.map(chartsOf);
  // With more parameters, each future's risk is measured along a line of its own.
  const comparable = analyses.every(({ analysis }) => analysis.names.length === 1) ? charts.flat() : [];
  return (
    <>
      <WorkStatus work={work} />
      <EachFuture>
        {analyses.map(({ analysis }, future) => (
          <>
            <Sentences>{[...conclusionOf(analysis, ''), ...whyTheyDiffer(analysis)]}</Sentences>
            <div class="figures">
              {charts[future].map((chart) => (
                <Figure key={chart.title} chart={onSharedAxes(chart, comparable)} height={320} />
              ))}
            </div>
            <Equilibria analysis={analysis} />
          </>
        ))}
      </EachFuture>
      {analyses.length > 0 && (
        <p class="note">
          {definitionsFor(analyses[0].analysis)} Intervals are at 95%.
          {analyses.length > 1 && ' The other future is analyzed as if its changes had held from the start.'}
        </p>
      )}
    </>
  );
}

function Equilibria({ analysis }: { analysis: Analysis }) {
  const points = labelledPoints(analysis);
  if (points.length === 0) return null;
  const { names } = analysis;
  return (
    <table aria-label="Equilibria">
      <thead>
        <tr>
          <th>point</th>
          <th>model</th>
          <th>risk</th>
          <th>remark</th>
        </tr>
      </thead>
      <tbody>
        {points.map(({ label, point, remark }) => (
          <tr key={label + point.model}>
            <th scope="row">{label}</th>
            <td>{names.length > 1 ? showPlace(point, names) : showModel(point.model)}</td>
            <td>{showInterval(point.risk)}</td>
            <td>{remark}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
