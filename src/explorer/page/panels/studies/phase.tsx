import { prefixed, toAddress, type View } from '../../../view.ts';
import type { Control, Description } from '../../../worker/describe.ts';
import { Select, TextField } from '../../controls/fields.tsx';
import { WorkStatus } from '../../controls/work-status.tsx';
import { frame, runView } from '../../state/player.ts';
import { open, update, view } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';
import { Figure } from '../figure.tsx';
import { axisText, type Cell, type GridAxis, parseAxis, phaseChart, pointsOf } from './phase-grid.ts';

/** One core is left for the page and the live run. */
const WORKERS = Math.max(1, Math.min(8, navigator.hardwareConcurrency - 1));

const MEASURES = [
  ['value', 'final value'],
  ['swing', 'late swing'],
] as const;

interface Grid {
  readonly axes: readonly [GridAxis, GridAxis];
  readonly cells: readonly Cell[];
}

/** Numbers that the scenario suggests changing come first, then levers, then any but counts. */
export function numericControls({ controls, suggestions }: Description): Control[] {
  const isSuggested = (name: string) => suggestions.some((suggestion) => `set.${name}` in suggestion.view);
  const interest = ({ name, kind, lever }: Control) =>
    4 * Number(kind === 'real') + 2 * Number(isSuggested(name)) + Number(lever ?? false);
  return controls.filter(({ kind }) => kind === 'real' || kind === 'count').sort((a, b) => interest(b) - interest(a));
}

const placeOf = ([across, up]: readonly string[], x?: number, y?: number): View =>
  prefixed({ [across]: x?.toString(), [up]: y?.toString() }, 'set.');

export function PhaseDiagram({ description }: { description: Description }) {
  const controls = numericControls(description);
  const texts = [
    view.value.across ?? axisText(controls[0], description),
    view.value.up ?? axisText(controls[1], description),
  ];
  const names = texts.map((text) => text.split('=')[0]);
  const base = { ...runView.value, ...placeOf(names) };

  const work = useWork<Grid>(
    async ({ hire, report }) => {
      if (names[0] === names[1]) throw new Error('Choose two different parameters.');
      const axes = [parseAxis(texts[0], controls), parseAxis(texts[1], controls)] as const;
      const waiting = pointsOf(...axes);
      const [total, cells] = [waiting.length, [] as Cell[]];
      const labour = async (remote = hire()) => {
        for (let point = waiting.shift(); point; point = waiting.shift()) {
          cells.push({
            ...point,
            ending: await remote.call('ending', { ...base, ...placeOf(names, point.x, point.y) }),
          });
          report(`${cells.length} of ${total} runs`, { axes, cells });
        }
      };
      await Promise.all(Array.from({ length: WORKERS }, () => labour()));
      return { axes, cells };
    },
    [toAddress(base), ...texts],
  );

  const recorded = frame.value?.panels.map(({ name }) => name) ?? [];
  const series = recorded.find((name) => name === view.value.series) ?? recorded.at(0) ?? '';
  const measure = view.value.measure === 'swing' ? 'swing' : 'value';
  const grid = work.output;
  const visit = (index: number) =>
    open({ ...view.value, ...placeOf(names, grid?.cells[index].x, grid?.cells[index].y) });
  return (
    <div class="explained">
      <div class="choices">
        <AxisChoice field="across" text={texts[0]} description={description} />
        <AxisChoice field="up" text={texts[1]} description={description} />
        <Select label="series" value={series} options={recorded} onChoose={(name) => update({ series: name })} />
        <Select label="shade by" value={measure} options={MEASURES} onChoose={(name) => update({ measure: name })} />
        <p>
          Each cell is one run: click it to watch that run. The late swing is the range over the last quarter of a run,
          so it shows where the loop never settles. Of a list, the first component is shown. Grey runs diverged or
          failed.
        </p>
        <WorkStatus work={work} />
      </div>
      {grid && <Figure chart={phaseChart(...grid.axes, grid.cells, series, measure)} height={400} onCell={visit} />}
    </div>
  );
}

function AxisChoice({ field, text, description }: { field: 'across' | 'up'; text: string; description: Description }) {
  const controls = numericControls(description);
  const [name, range = ''] = text.split('=');
  const [low = '', high = ''] = range.split(':');
  const choose = (chosen: string) =>
    update({ [field]: controls.filter((one) => one.name === chosen).map((one) => axisText(one, description))[0] });
  return (
    <fieldset aria-label={field}>
      <Select label={field} value={name} options={controls.map((one) => one.name)} onChoose={choose} />
      <TextField label="from" value={low} onCommit={(end) => update({ [field]: `${name}=${end}:${high}` })} />
      <TextField label="to" value={high} onCommit={(end) => update({ [field]: `${name}=${low}:${end}` })} />
    </fieldset>
  );
}
