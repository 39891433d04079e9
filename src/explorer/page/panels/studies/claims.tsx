import { signal } from '@preact/signals';
import type { View } from '../../../view.ts';
import type { Description } from '../../../worker/describe.ts';
import { WorkStatus } from '../../controls/work-status.tsx';
import { showProblem } from '../../state/player.ts';
import { type Output, queryWorker } from '../../state/remote.ts';
import { open } from '../../state/state.ts';
import { useWork } from '../../state/use-work.ts';

type Effort = 'quick' | 'thorough';

/** The checks that were asked for, by claim. They outlive this tab, so that their verdicts do. */
const efforts = signal<Record<string, Effort | undefined>>({});

const show = (run: View) => open({ ...run, study: 'claims' });

export const Claims = ({ description: { id, claims } }: { description: Description }) => (
  <>
    <p class="note">
      A check tries to break a claim with simulated agents: on 3 cases, or thoroughly on 25. Those that are false on
      purpose should be refuted, and yield a counterexample to watch.
    </p>
    <ul class="claims">
      {claims.map((claim, index) => (
        <ClaimRow key={`${id} ${claim.name}`} scenario={id} index={index} {...claim} />
      ))}
    </ul>
  </>
);

type Props = Description['claims'][number] & { scenario: string; index: number };

function ClaimRow({ scenario, index, name, isControl, isOfOneRun }: Props) {
  const claim = `${scenario}: ${name}`;
  const effort = efforts.value[claim];
  const setEffort = (wanted: Effort) => (efforts.value = { ...efforts.value, [claim]: wanted });
  const work = useWork<Output<'verdict'>>(
    effort &&
      (({ spawn, report }) => spawn().call('verdict', { scenario, index, thorough: effort === 'thorough' }, report)),
    [effort],
    effort && `${effort} check of ${claim}`,
  );
  const { passed, text, evidence, counterexample } = work.output ?? {};
  const watch = () => queryWorker.call('example', { scenario, index }).then(show, showProblem);
  const checkButton = (wanted: Effort, label: string) => (
    <button type="button" disabled={effort === wanted} onClick={() => setEffort(wanted)}>
      {label}
    </button>
  );
  return (
    <li>
      <header>
        <p>
          {name} {isControl && <span class="tag">false on purpose</span>}
        </p>
        {text && <strong class={passed ? 'passed' : 'failed'}>{`${passed ? '✓' : '✗'} ${text}`}</strong>}
        {isOfOneRun && (
          <button type="button" onClick={watch}>
            Watch a case
          </button>
        )}
        {checkButton('quick', 'Check')}
        {checkButton('thorough', 'Thoroughly')}
      </header>
      <WorkStatus work={work} />
      {evidence && <pre>{evidence.join('\n')}</pre>}
      {counterexample && (
        <button type="button" class="primary" onClick={() => show(counterexample)}>
          Load the counterexample
        </button>
      )}
    </li>
  );
}
