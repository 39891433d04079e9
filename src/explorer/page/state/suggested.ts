import { areAlike, changePart, cleared, pagePart, pick, runPart, type View } from '../../view.ts';
import type { Control } from '../../worker/describe.ts';

/** The seed, and any table with the text that names its columns: the reader's own, on which a suggestion is tried. */
function ownPart(view: View, controls: readonly Control[]): View {
  const isSet = ({ name }: Control) => view[`set.${name}`] !== undefined;
  const tables = controls.filter((control) => control.kind === 'table' && isSet(control));
  const columns = tables.length > 0 ? controls.filter(({ kind }) => kind === 'text' || kind === 'texts') : [];
  const names = [...tables, ...columns].map(({ name }) => `set.${name}.`);
  return pick(view, (field) => field === 'seed' || names.some((name) => `${field}.`.startsWith(name)));
}

/** Where a suggestion leads from `view`. The reader's seed, table, fork and studies come along. */
export function following(suggested: View, view: View, controls: readonly Control[]): View {
  const swapped = controls.filter(
    ({ name, kind }) =>
      kind === 'learner' && suggested[`set.${name}`] !== view[`set.${name}`] && !view[`change.${name}`],
  );
  const orphans = pick(view, (field) => swapped.some(({ name }) => field.startsWith(`change.${name}.`)));
  return { ...ownPart(view, controls), ...changePart(view), ...cleared(orphans), ...pagePart(view), ...suggested };
}

/** Whether `view` shows the suggested run. */
export const isFollowing = (suggested: View, view: View, controls: readonly Control[]): boolean =>
  areAlike(runPart(following(suggested, view, controls)), runPart(view));
