import { toAddress, type View } from '../view.ts';
import { GALLERY, payload } from './state/state.ts';

/** A path through the built-in scenarios, each of which adds one idea to those before. */
const STEPS: readonly { title: string; lesson: string; view: View }[] = [
  {
    title: 'A forecast comes true',
    lesson: 'Voters lean towards whoever leads the polls, so a poll helps to make the result that it reports.',
    view: { scenario: 'election' },
  },
  {
    title: 'Retraining settles',
    lesson: 'Each new estimate moves the people that it measures, until estimate and people agree.',
    view: { scenario: 'mean-estimation' },
  },
  {
    title: 'Settled is not best',
    lesson: 'Retraining ignores its own effect, so another model than the one that it settles on would do better.',
    view: { scenario: 'biased-coin' },
  },
  {
    title: 'People game the score',
    lesson: 'Applicants change whatever the bank rewards, and the bank retrains on what they changed.',
    view: { scenario: 'credit' },
  },
  {
    title: 'A collective steers',
    lesson: 'A few people change their data together, and teach the model what they want it to learn.',
    view: { scenario: 'signal-planting' },
  },
];

/** A user's file may reuse a name, but has no themes. */
export const stepsOfTour = () => STEPS.filter(({ view }) => Object.hasOwn(payload.value.themes, view.scenario ?? ''));

/** On the page of a scenario that is a step, the way on. */
export function NextStep({ scenario }: { scenario?: string }) {
  const steps = stepsOfTour();
  const index = steps.findIndex(({ view }) => view.scenario === scenario);
  if (index < 0) return null;
  const next = steps.at(index + 1);
  return (
    <nav class="next-step" aria-label="Guided path">
      <span>
        Step {index + 1} of {steps.length}
      </span>
      <a href={next ? toAddress(next.view) : GALLERY}>{next ? `Next: ${next.title}` : 'Next: all the scenarios'} →</a>
    </nav>
  );
}
