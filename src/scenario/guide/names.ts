// What to call things in front of a reader. Each look-up falls back on the name in code, made readable.

import type { ChannelGuide, Guide, PopulationGuide, Term } from './guide.ts';

export type Labelled<Entry = Term> = Entry & { readonly label: string };

/** `pollSize` reads "poll size", `forA` "for A", and `learner.step` "learner step". */
export const readable = (name: string): string =>
  name
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')
    .replace(/_+|(?<=[\p{L}\d])\.(?=\p{L})|(?<=\p{Ll}{2})(?=\d)/gu, ' ')
    .replace(/(?<= )\p{Lu}(?=\p{Ll})/gu, (capital) => capital.toLowerCase())
    .trim() || name;

/** `taste[2]` is component 2 of `taste`. */
export function splitComponent(reference: string): { name: string; index?: number } {
  const [, name, index] = /^(.*)\[(\d+)\]$/.exec(reference) ?? [];
  return name === undefined ? { name: reference } : { name, index: Number(index) };
}

const entryIn = <Entry>(entries: Readonly<Record<string, Entry>> | undefined, name: string) =>
  entries && Object.hasOwn(entries, name) ? entries[name] : undefined;

function labelled<Entry extends Term>(guide: Guide, entry: Entry | undefined, name: string) {
  const [components, values] = [entry?.componentsOf, entry?.categoriesOf].map(
    (series = '') => entryIn(guide.series, series)?.components,
  );
  const categories = typeof values === 'object' && Object.fromEntries(values.entries());
  return {
    ...(components && { components }),
    ...(categories && { categories }),
    ...entry,
    label: entry?.label ?? readable(name),
  } as Labelled<Entry>;
}

/** `recorded` are the labels that came with a series. They fit the run, so only a list in the guide overrides them. */
export function componentName({ label, components }: Labelled, index: number, recorded?: readonly string[]): string {
  const named = typeof components === 'object' ? components[index] : undefined;
  return named ?? recorded?.[index] ?? `${typeof components === 'string' ? components : label} ${index + 1}`;
}

/** A component on its own says what it is part of: "share: north", but "taste 1". */
function termIn(guide: Guide, find: (name: string) => Term | undefined, reference: string): Labelled {
  const { name, index } = splitComponent(reference);
  if (index === undefined || find(reference)) return labelled(guide, find(reference), reference);
  const { components, ...term } = labelled(guide, find(name), name);
  const component = componentName({ ...term, components }, index);
  return { ...term, label: component.startsWith(term.label) ? component : `${term.label}: ${component}` };
}

/** Of a series, or of a component such as `model[0]`. */
export const seriesTerm = (guide: Guide, reference: string): Labelled =>
  termIn(guide, (name) => entryIn(guide.series, name), reference);

export const paramTerm = (guide: Guide, name: string): Labelled => labelled(guide, entryIn(guide.params, name), name);

export function populationTerm(guide: Guide, name: string): Labelled<PopulationGuide> & { readonly member: string } {
  const term = labelled(guide, entryIn(guide.populations, name), name);
  return { ...term, member: term.member ?? 'agent' };
}

export const channelTerm = (guide: Guide, name: string): Labelled<ChannelGuide> =>
  labelled(guide, entryIn(guide.channels, name), name);

/** Of a field, or an item such as `taste[0]`, of the `populationTerm` or `channelTerm` that owns it. */
export const fieldTerm = (guide: Guide, owner: Pick<ChannelGuide, 'fields'>, reference: string): Labelled =>
  termIn(guide, (name) => owner.fields?.find((field) => field.name === name), reference);

const YES_OR_NO: Record<string, string> = { true: 'yes', false: 'no' };

export function categoryName({ categories }: Term, value: string | number | boolean): string {
  const text = String(value);
  return entryIn(categories, text) ?? entryIn(YES_OR_NO, text) ?? text;
}

/** For an axis: "travel time (minutes)". */
export const withUnit = ({ label, unit }: Labelled): string => (unit ? `${label} (${unit})` : label);
