// Studies whose words and charts a worker makes whole.

import { clamp } from '../../../../math/bounds.ts';
import type { Control, Description } from '../../../worker/describe.ts';
import type { Findings } from '../../../worker/studies/futures.ts';
import { Select } from '../../controls/fields.tsx';
import { WorkStatus } from '../../controls/work-status.tsx';
import type { Output } from '../../state/remote.ts';
import { update, view } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';
import { chooseMeasure, eachComponent, numericControls, RangeChoice, wholeSeries } from './choices.tsx';
import { Found, futures, keyOf } from './futures.tsx';

export function ExpectedRisk() {
  const views = futures.value;
  const work = useWork<Findings[]>(
    ({ spawn, report }) =>
      Promise.all(
        views.map((one, future) => spawn().call('expectedRisk', { view: one, isChanged: future > 0 }, report)),
      ),
    [views],
    keyOf('expectedRisk', views),
  );
  return (
    <>
      <WorkStatus work={work} />
      <Found findings={work.output ?? []} />
      <p class="note">
        Risk is the mean loss. What is expected of a model is its risk on the samples of the round before, and what
        comes is its risk on the samples that it meets. People's response to the model parts the two, but so can
        overfitting and noise.
      </p>
    </>
  );
}

export function OverSeeds() {
  const views = futures.value;
  const work = useWork<Output<'overSeeds'>>(
    ({ spawn, report }) => spawn().call('overSeeds', views, report),
    [views],
    keyOf('overSeeds', views),
  );
  const { measure, choice } = chooseMeasure(wholeSeries);
  const findings = measure && work.output?.[measure.series];
  return (
    <>
      <div class="choices">
        {choice}
        <WorkStatus work={work} />
      </div>
      {findings && <Found findings={[findings]} />}
      <p class="note">
        The same run is repeated with other seeds. A band, or a range in brackets, is the 95% interval of the mean:
        single runs stray further.
      </p>
    </>
  );
}

const VARIED_AT_FIRST = 3;
const SAMPLES = ['64', '256', '1024'];

/** A quarter to either side of the parameter's value on the page. */
function rangeAround({ name, kind, initial, min = -Infinity, max = Infinity }: Control): string {
  const value = Number(view.value[`set.${name}`] ?? initial) || 0;
  const reach = Math.max(Math.abs(value) / 4 || Math.min(1, max - min) / 4, kind === 'count' ? 1 : 0);
  const round = (end: number) => (kind === 'count' ? Math.round(end) : Number(end.toPrecision(6)));
  return `${name}=${[value - reach, value + reach].map((end) => clamp(round(end), min, max)).join(':')}`;
}

export function Drivers({ description }: { description: Description }) {
  const views = futures.value;
  const isChanged = ({ name }: Control) => views.some((one) => `change.${name}` in one);
  const free = numericControls(description).filter((control) => !isChanged(control));
  const vary = (view.value.vary?.split(';') ?? free.slice(0, VARIED_AT_FIRST).map(rangeAround)).filter(Boolean);
  const samples = view.value.samples ?? SAMPLES[0];
  const { measure, choice } = chooseMeasure(eachComponent);
  const work = useWork<Findings[]>(
    measure && vary.length > 0
      ? ({ spawn, report }) =>
          Promise.all(
            views.map((one, future) =>
              spawn().call('drivers', { view: one, isChanged: future > 0, vary, measure, samples }, report),
            ),
          )
      : undefined,
    [views, vary.join(), measure?.id, samples],
    keyOf('drivers', views, vary, measure?.id, samples),
  );
  const rows = vary.length < numericControls(description).length ? [...vary, ''] : vary;
  return (
    <>
      <div class="choices">
        {choice}
        <Select label="points" value={samples} options={SAMPLES} onChoose={(text) => update({ samples: text })} />
      </div>
      <div class="choices ranges">
        {rows.map((text, row) => (
          <RangeChoice
            key={row}
            label={row === 0 ? 'vary' : 'and'}
            none="nothing"
            text={text}
            description={description}
            textOf={rangeAround}
            onChange={(next) => update({ vary: rows.with(row, next).filter(Boolean).join(';') })}
          />
        ))}
      </div>
      <WorkStatus work={work} />
      <Found findings={work.output ?? []} />
    </>
  );
}
