/** What decides a run, besides its parameters. */
const RUN_FIELDS = ['scenario', 'seed', 'until', 'interventions'] as const;
/** What else decides the picture of a run at one moment. */
const FRAME_FIELDS = ['fork', 'time', 'population', 'layout', 'x', 'y', 'colour', 'agent'] as const;
const PAGE_FIELDS = ['speed', 'study', 'series', 'measure', 'across', 'up'] as const;

type Field = (typeof RUN_FIELDS | typeof FRAME_FIELDS | typeof PAGE_FIELDS)[number];

/** `set.` marks a parameter of the run, and `change.` its value in the other future. */
export type Prefix = 'set.' | 'change.';

/** The whole state of the page, as its address holds it: text, checked by whoever uses it. */
export type View = { readonly [Name in Field | `${Prefix}${string}`]?: string };

function only(view: View, fields: readonly string[], prefixes: readonly Prefix[]): View {
  const isWanted = (name: string) => fields.includes(name) || prefixes.some((prefix) => name.startsWith(prefix));
  return Object.fromEntries(Object.entries(view).filter(([name, text]) => text !== undefined && isWanted(name)));
}

export const runPart = (view: View): View => only(view, RUN_FIELDS, ['set.']);

/** Both futures, if there are two. */
export const forkPart = (view: View): View => only(view, [...RUN_FIELDS, 'fork'], ['set.', 'change.']);

export const framePart = (view: View): View => only(view, [...RUN_FIELDS, ...FRAME_FIELDS], ['set.', 'change.']);

const known = (view: View) => only(view, [...RUN_FIELDS, ...FRAME_FIELDS, ...PAGE_FIELDS], ['set.', 'change.']);

export const toAddress = (view: View): string => `#${new URLSearchParams(known(view) as Record<string, string>)}`;

export const fromAddress = (hash: string): View => known(Object.fromEntries(new URLSearchParams(hash.slice(1))));

export const settingsIn = (view: View, prefix: Prefix): Record<string, string> =>
  Object.fromEntries(
    Object.entries(only(view, [], [prefix])).map(([name, text = '']) => [name.slice(prefix.length), text]),
  );

export const prefixed = (settings: Record<string, string | undefined>, prefix: Prefix): View =>
  Object.fromEntries(Object.entries(settings).map(([name, text]) => [prefix + name, text]));
