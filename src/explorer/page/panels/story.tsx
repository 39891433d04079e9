import { type ComponentChild, h } from 'preact';
import type { Prose } from '../../worker/story.ts';

const show = (prose: Prose): ComponentChild =>
  typeof prose === 'string' ? prose : h(prose.tag, { href: prose.href }, ...prose.children.map(show));

export const Story = ({ story }: { story: readonly Prose[] }) =>
  story.length > 0 && (
    <details class="story">
      <summary>The rules in full, and why it happens</summary>
      <div class="card">{story.map(show)}</div>
    </details>
  );
