import { InputError } from '../kernel/errors.ts';

/** What decides a run, besides its parameters. */
const RUN_FIELDS = ['scenario', 'seed', 'until', 'interventions'] as const;
/** What else decides the other future, besides its changes to parameters. */
const FORK_FIELDS = ['fork', 'deploy', 'hold', 'platform'] as const;
/** What else decides the picture of a run at one moment. */
const FRAME_FIELDS = [...FORK_FIELDS, 'time', 'population', 'layout', 'x', 'y', 'colour', 'agent'] as const;
const PAGE_FIELDS = ['speed', 'study', 'series', 'measure', 'across', 'up', 'vary', 'samples'] as const;
/** The claim that the run is a case of, the values drawn for that case, and the effort with which to check it. */
const CLAIM_FIELDS = ['claim', 'case', 'check'] as const;

type Field = (typeof RUN_FIELDS | typeof FRAME_FIELDS | typeof PAGE_FIELDS | typeof CLAIM_FIELDS)[number];

/** `set.` marks a parameter of the run, and `change.` its value in the other future. */
export type Prefix = 'set.' | 'change.';

export type FieldName = Field | `${Prefix}${string}`;

/** The whole state of the page, as its address holds it: text, checked by whoever uses it. */
export type View = { readonly [Name in FieldName]?: string };

export const pick = (view: View, isWanted: (field: string) => boolean): View =>
  Object.fromEntries(Object.entries(view).filter(([field, text]) => text !== undefined && isWanted(field)));

function only(view: View, fields: readonly string[], prefixes: readonly Prefix[]): View {
  return pick(view, (name) => fields.includes(name) || prefixes.some((prefix) => name.startsWith(prefix)));
}

export const runPart = (view: View): View => only(view, RUN_FIELDS, ['set.']);

/** Both futures, if there are two. */
export const forkPart = (view: View): View => only(view, [...RUN_FIELDS, ...FORK_FIELDS], ['set.', 'change.']);

/** What the other future does differently, and from when. */
export const changePart = (view: View): View => only(view, FORK_FIELDS, ['change.']);

/** The speed, and the choices in the studies. */
export const pagePart = (view: View): View => only(view, PAGE_FIELDS, []);

export const framePart = (view: View): View => only(view, [...RUN_FIELDS, ...FRAME_FIELDS], ['set.', 'change.']);

export const claimPart = (view: View): View => only(view, CLAIM_FIELDS, []);

const known = (view: View) =>
  only(view, [...RUN_FIELDS, ...FRAME_FIELDS, ...PAGE_FIELDS, ...CLAIM_FIELDS], ['set.', 'change.']);

export const toAddress = (view: View): string => `#${new URLSearchParams(known(view) as Record<string, string>)}`;

export const fromAddress = (hash: string): View => known(Object.fromEntries(new URLSearchParams(hash.slice(1))));

/** Whether two views have the same fields, in any order. */
export const areAlike = (a: View, b: View): boolean =>
  Object.keys({ ...a, ...b }).every((field) => a[field as FieldName] === b[field as FieldName]);

export const settingsIn = (view: View, prefix: Prefix): Record<string, string> =>
  Object.fromEntries(
    Object.entries(only(view, [], [prefix])).map(([name, text = '']) => [name.slice(prefix.length), text]),
  );

/** An error that names the fields of the view that are at fault, so that the page can mark them. */
export class FieldError extends InputError {
  constructor(
    message: string,
    readonly fields: readonly FieldName[],
  ) {
    super(message);
  }
}

/** The name that a field has on the page. */
export const parameterOf = (field: string): string => field.replace(/^(set|change)\./, '');

/** The changes that return all these fields to their defaults. */
export const cleared = (view: View): View => Object.fromEntries(Object.keys(view).map((field) => [field, undefined]));

export const prefixed = (settings: Record<string, string | undefined>, prefix: Prefix): View =>
  Object.fromEntries(Object.entries(settings).map(([name, text]) => [prefix + name, text]));
