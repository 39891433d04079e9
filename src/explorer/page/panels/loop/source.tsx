import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Select } from '../../controls/fields.tsx';
import { payload } from '../../state/state.ts';

/** A scenario's code, as text. It opens at `setup`, which is what the diagram beside it shows. */
export function Source({ scenario }: { scenario: string }) {
  const listings = payload.value.listings.filter((listing) => (listing.scenario ?? scenario) === scenario);
  const [chosen, choose] = useState<string>();
  const listing = listings.find(({ name }) => name === chosen) ?? listings.at(0);
  const lines = listing?.text.trimEnd().split(/\r?\n/) ?? [];
  const ref = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const opening = ref.current?.children.item(
      Math.max(
        0,
        lines.findIndex((line) => /^\s*setup\b/.test(line)),
      ),
    );
    if (opening instanceof HTMLElement) ref.current?.scrollTo(0, opening.offsetTop);
  }, [listing?.name]);
  if (!listing) return null;
  return (
    <section class="card source" aria-label="Source">
      <header>
        <h2>Source</h2>
        {listings.length > 1 ? (
          <Select label="file" value={listing.name} options={listings.map(({ name }) => name)} onChoose={choose} />
        ) : (
          <span class="note">{listing.name}</span>
        )}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
      <pre ref={ref} tabIndex={0}>
        {lines.map((line, at) => (
          <code key={at} class={/^\s*(\/\/|\/?\*)/.test(line) ? 'comment' : undefined}>
            {`${line}\n`}
          </code>
        ))}
      </pre>
    </section>
  );
}
