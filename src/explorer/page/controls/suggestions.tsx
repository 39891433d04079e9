import { useEffect, useRef } from 'preact/hooks';
import { areAlike, changePart, cleared, toAddress, type View } from '../../view.ts';
import type { Description } from '../../worker/describe.ts';
import { runView } from '../state/player.ts';
import { open, view } from '../state/state.ts';
import { following, isFollowing } from '../state/suggested.ts';

/** Runs worth opening, and what to look for in the one that is open. */
export function Suggestions({
  description: { id, guide, opening, suggestions, controls },
}: {
  description: Description;
}) {
  const all = [
    { label: 'The defaults', about: guide.lookFor, options: '', view: { scenario: id, ...opening } },
    ...suggestions,
  ];
  const current = all.find((one) => isFollowing(one.view, runView.value, controls));
  // On a phone the row scrolls sideways, and a link may open a suggestion that lies beyond its edge.
  const row = useRef<HTMLElement>(null);
  useEffect(() => {
    const link = row.current?.querySelector('[aria-current=true]')?.getBoundingClientRect();
    if (link) row.current?.scrollBy({ left: link.left + link.width / 2 - innerWidth / 2 });
  }, [id, current?.options]);
  // A fork that came with a suggestion goes with it. The reader's own comes along.
  const hasOwnFork = () => !all.some((one) => areAlike(changePart(one.view), changePart(view.value)));
  const kept = (): View => (hasOwnFork() ? view.value : { ...view.value, ...cleared(changePart(view.value)) });
  // What the last suggestion set is expected to go. A key or another button opens the link in the browser's own way.
  const follow = (event: MouseEvent, suggested: View) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(following(suggested, kept(), controls), Object.assign({}, ...all.map((one) => one.view), current?.view));
  };
  return (
    <>
      {suggestions.length > 0 && (
        <nav class="suggestions" aria-label="Things to try" ref={row}>
          <span>Try</span>
          {all.map(({ label, about, options, view: suggested }) => (
            <a
              key={options}
              href={toAddress(following(suggested, runView.value, controls))}
              title={about}
              aria-current={suggested === current?.view}
              onClick={(event) => follow(event, suggested)}
            >
              {label}
            </a>
          ))}
        </nav>
      )}
      {current?.about && (
        <p class="look-for">
          <strong>What to look for.</strong> {current.about}
        </p>
      )}
    </>
  );
}
