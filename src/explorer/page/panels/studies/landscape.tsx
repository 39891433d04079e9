import type { Analysis } from '../../../../analysis/equilibria/findings.ts';
import { labelledPoints, riskChart, showModel } from '../../../../charts/analysis.ts';
import { conclusionOf } from '../../../../charts/conclusion.ts';
import { formatNumber } from '../../../../charts/text.ts';
import { Select } from '../../controls/fields.tsx';
import { WorkStatus } from '../../controls/work-status.tsx';
import { frame, runView } from '../../state/player.ts';
import type { Output } from '../../state/remote.ts';
import { update, view } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';
import { Figure } from '../figure.tsx';
import { responseChart, returnChart } from './cobweb.ts';

const pathOf = (name: string) => frame.value?.panels.find((panel) => panel.name === name)?.paths[0] ?? [];

/** Any recorded number, round by round. */
export function Cobweb() {
  const names =
    frame.value?.panels
      .filter(({ paths, isConstant }) => paths[0]?.length > 1 && !isConstant)
      .map(({ name }) => name) ?? [];
  const name = names.find((one) => one === view.value.series) ?? names.at(0);
  if (name === undefined) return <p class="note">This appears once a series of single numbers has changed.</p>;
  return (
    <div class="explained">
      <div class="choices">
        <Select label="series" value={name} options={names} onChoose={(series) => update({ series })} />
        <p>
          Each value is plotted against the one before it, so the diagonal is where nothing changes. A staircase closes
          in on a fixed point, or flees one. A spiral overshoots it, and a box is a cycle.
        </p>
      </div>
      <Figure chart={returnChart(name, pathOf(name))} height={320} />
    </div>
  );
}

export function Landscape() {
  const run = runView.value;
  const work = useWork<Output<'landscape'>>(({ hire, report }) => hire().call('landscape', run, report), [run]);
  const { analysis, response } = work.output ?? {};
  const stable = analysis?.stable.map(({ model }) => model[0]) ?? [];
  return (
    <>
      <WorkStatus work={work} />
      <div class="figures">
        {response && <Figure chart={responseChart(response, stable, pathOf('model'))} height={340} />}
        {analysis?.curve && (
          <Figure chart={riskChart(analysis.curve, labelledPoints(analysis), analysis.names)} height={340} />
        )}
      </div>
      {analysis && <Equilibria analysis={analysis} />}
    </>
  );
}

function Equilibria({ analysis }: { analysis: Analysis }) {
  const points = labelledPoints(analysis);
  return (
    <>
      {conclusionOf(analysis).map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {points.length > 0 && (
        <table aria-label="Equilibria">
          <thead>
            <tr>
              <th>point</th>
              <th>model</th>
              <th>risk</th>
              <th>under retraining</th>
            </tr>
          </thead>
          <tbody>
            {points.map(({ label, point, remark }) => (
              <tr key={label + point.model}>
                <th scope="row">{label}</th>
                <td>{showModel(point.model)}</td>
                <td>{formatNumber(point.risk.value)}</td>
                <td>{remark}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
