import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { isReference, type Layer } from '../../../../charts/chart.ts';
import { claimPart, runPart, toAddress } from '../../../view.ts';
import type { Panel } from '../../../worker/series-charts.ts';
import type { Overlays } from '../../../worker/studies/exhibit.ts';
import { WorkStatus } from '../../controls/work-status.tsx';
import type { Output } from '../../state/remote.ts';
import { update, view, watch } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';
import { Figure } from '../figure.tsx';
import { futures, Sentences } from './futures.tsx';

const exhibited = watch((whole) => ({ ...runPart(whole), ...claimPart(whole) }));
const overlays = signal<readonly Overlays[]>([]);

/** A panel with what the claim on show expects of it, and with the claim's rival unless a fork has that colour. */
export function withExhibit(panel: Panel): Panel {
  const { layers } = panel.chart;
  // A case that is only being watched has its expectation drawn already, as theory.
  const hasTheory = view.value.check === undefined && layers.some(isReference);
  const added = overlays.value
    .flatMap((some) => some[panel.name] ?? [])
    .filter((line) => (line.reference ? !hasTheory : futures.value.length === 1));
  if (added.length === 0) return panel;
  const own = layers
    .filter((layer) => !(isReference(layer) && added.some(isReference)))
    .map((layer): Layer => (layer.label ? layer : { ...layer, label: 'this run', meaning: 'actual' }));
  const elsewhere = added.some(isReference) ? undefined : panel.elsewhere;
  return { ...panel, isConstant: false, elsewhere, chart: { ...panel.chart, layers: [...own, ...added] } };
}

/** The claim of which the run on the page is a case. */
export function Exhibit() {
  const asked = exhibited.value;
  const { claim, check } = asked;
  const work = useWork<Output<'exhibit'>>(claim ? ({ spawn }) => spawn().call('exhibit', asked) : undefined, [asked]);
  const { home, isControl } = work.output ?? {};
  const isChecked = check !== undefined && work.output !== undefined && !home;
  const judging = useWork<Output<'judgeExhibit'>>(
    isChecked ? ({ spawn, report }) => spawn().call('judgeExhibit', asked, report) : undefined,
    [asked, isChecked],
  );
  const judged = judging.output;
  useEffect(() => {
    overlays.value = [work.output, judged].map((one) => one?.overlays ?? {});
  }, [work.output, judged]);

  if (!claim) return null;
  return (
    <section class="card exhibit" aria-label="The claim on show">
      <div class="future">
        <header>
          <h2>
            {judged?.isRefuted ? 'A counterexample to' : 'A case of'} the claim “{claim}”{' '}
            {isControl && <span class="tag">false on purpose</span>}
          </h2>
        </header>
        {judged && <Sentences>{judged.sentences}</Sentences>}
        {home && (
          <p>
            The settings are no longer those of that case, so nothing of the claim is drawn.{' '}
            <a href={toAddress({ ...home, ...claimPart(asked), time: home.until, study: view.value.study })}>
              Return to the case
            </a>
          </p>
        )}
        <WorkStatus work={work} />
        <WorkStatus work={judging} />
        <div class="choices">
          {work.output && !home && check === undefined && (
            <button type="button" onClick={() => update({ check: 'quick' })}>
              Check this case
            </button>
          )}
          <button
            type="button"
            class="quiet"
            onClick={() => update({ claim: undefined, case: undefined, check: undefined })}
          >
            Close the claim
          </button>
        </div>
      </div>
      {judged && <Figure chart={judged.chart} height={90} />}
    </section>
  );
}
