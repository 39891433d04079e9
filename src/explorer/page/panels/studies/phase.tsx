import { paramTerm, withUnit } from '../../../../scenario/guide/names.ts';
import { prefixed, type View } from '../../../view.ts';
import type { Description } from '../../../worker/describe.ts';
import { Select } from '../../controls/fields.tsx';
import { WorkStatus } from '../../controls/work-status.tsx';
import { open, update, view } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';
import { Figure } from '../figure.tsx';
import { chooseMeasure, eachComponent, numericControls, RangeChoice } from './choices.tsx';
import { EachFuture, futures, keyOf, Sentences } from './futures.tsx';
import { axisText, type Cell, type Grid, parseAxis, phaseFindings, pointsOf } from './phase-grid.ts';

/** One core is left for the page and the live run. */
const WORKERS = Math.max(1, Math.min(8, navigator.hardwareConcurrency - 1));

const SHADINGS = [
  ['value', 'final value'],
  ['swing', 'late swing'],
] as const;

const placeOf = ([across, up]: readonly string[], x?: number, y?: number): View =>
  prefixed({ [across]: x?.toString(), [up]: y?.toString() }, 'set.');

export function PhaseDiagram({ description }: { description: Description }) {
  const controls = numericControls(description);
  const texts = [
    view.value.across ?? axisText(controls[0], description),
    view.value.up ?? axisText(controls[1], description),
  ];
  const names = texts.map((text) => text.split('=')[0]);
  const bases = futures.value.map((future) => ({ ...future, ...placeOf(names) }));

  const key = keyOf('phase', bases, texts);
  const work = useWork<Grid>(
    async ({ spawn, report }) => {
      if (names[0] === names[1]) throw new Error('Choose two different parameters.');
      const axes = [parseAxis(texts[0], controls), parseAxis(texts[1], controls)] as const;
      const waiting = pointsOf(...axes);
      const [total, cells] = [waiting.length, [] as Cell[]];
      const drain = async (remote = spawn()) => {
        for (let point = waiting.shift(); point; point = waiting.shift()) {
          const place = placeOf(names, point.x, point.y);
          const runs = await Promise.all(bases.map((base) => remote.call('endings', { ...base, ...place })));
          cells.push({ ...point, runs });
          report(`${cells.length} of ${total} cells`, { axes, cells });
        }
      };
      await Promise.all(Array.from({ length: WORKERS }, () => drain()));
      return { axes, cells };
    },
    [key],
    key,
  );

  const { measure, choice } = chooseMeasure(eachComponent);
  const shading = view.value.measure === 'swing' ? 'swing' : 'value';
  const grid = work.output;
  const labelOf = (name: string) => withUnit(paramTerm(description.guide, name));
  const findings = grid && measure ? phaseFindings(grid, measure, shading, labelOf) : [];
  const visit = (index: number) =>
    open({ ...view.value, ...placeOf(names, grid?.cells[index].x, grid?.cells[index].y) });
  return (
    <div class={findings.length > 1 ? 'future' : 'explained'}>
      <div class="choices">
        {(['across', 'up'] as const).map((field, axis) => (
          <RangeChoice
            key={field}
            label={field}
            text={texts[axis]}
            description={description}
            textOf={(control) => axisText(control, description)}
            onChange={(text) => update({ [field]: text })}
          />
        ))}
        {choice}
        <Select label="shade by" value={shading} options={SHADINGS} onChoose={(name) => update({ measure: name })} />
        <p class="note">
          Each cell is one run. Point at it for its value, and click, or tap it again, to watch it. The late swing is
          the range over the last quarter of a run, so it shows where the loop never settles. A run counts as diverged
          once it has grown a thousandfold and is still doubling.
        </p>
        <WorkStatus work={work} />
      </div>
      <EachFuture>
        {findings.map(({ sentence, chart }) => (
          <>
            <Sentences>{[sentence]}</Sentences>
            <Figure chart={chart} height={400} onCell={visit} />
          </>
        ))}
      </EachFuture>
    </div>
  );
}
