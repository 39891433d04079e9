// Turns a population into plain data for the page to draw: a sample of agents, with a column of values for each axis
// and for colour.
// Read `fields.ts` next, which finds the plottable fields by inspecting agents. `network-map.ts` is a force-directed
// layout, `affected.ts` matches agents across a fork, and `biography.ts` formats a followed agent's events.

import { MEMBER_OF } from '../../../analysis/counterfactuals/outcomes.ts';
import { extent } from '../../../charts/chart.ts';
import type { Guide } from '../../../scenario/guide/guide.ts';
import { categoryName, populationTerm, readable, withUnit } from '../../../scenario/guide/names.ts';
import { forkPart, toAddress, type View } from '../../view.ts';
import type { Layout, Portrait } from '../pilot-run.ts';
import { type Crowd, type Field, FLAG, sampleOf } from './fields.ts';
import { mapOf, type NetworkMap } from './network-map.ts';

type Facts = Pick<Field, 'name' | 'term' | 'categories' | 'range'> & Partial<Pick<Field, 'isWhole'>>;

/** One value for each dot. Its categories are named for a reader. */
export interface Column extends Omit<Facts, 'term'> {
  readonly label: string;
  readonly about?: string;
  /** Whether its two categories stand for false and true, as do a guide's 0 and 1 unless they name a series' lines. */
  readonly isFlag?: boolean;
  readonly values: readonly number[];
}

/** A population at one moment, ready to draw. */
export interface Dots {
  readonly population: string;
  readonly term: ReturnType<typeof populationTerm>;
  readonly size: number;
  /** Whether these are the agents of a fork's other future. */
  readonly isWhatIf: boolean;
  readonly layout: Layout;
  /** What the reader may choose from. */
  readonly layouts: readonly Layout[];
  readonly fields: readonly (readonly [name: string, label: string])[];
  readonly ids: readonly number[];
  readonly x: Column;
  readonly y: Column;
  readonly colour?: Column;
  /** Pairs of ids. */
  readonly links: NetworkMap['links'];
}

/** More could not be told apart, and would slow the page. */
const MOST_DOTS = 4000;

/** The layout is slow, so it outlives a replay. The other future of a fork may have another network. */
const maps = new WeakMap<Portrait, { run: string; map: NetworkMap }>();

function networkMap({ network }: Crowd, portrait: Portrait, view: View): NetworkMap | undefined {
  const run = toAddress(Number(view.fork) === 0 ? forkPart(view) : {});
  if (network && maps.get(portrait)?.run !== run) maps.set(portrait, { run, map: mapOf(network) });
  return network && maps.get(portrait)?.map;
}

type Source = Facts & Pick<Field, 'including'> & { read(agent: object, id: number): number };

/** Who belongs to a collective is no field of an agent, but can be shown like one. */
const membershipsOf = ({ memberships }: Crowd): Source[] =>
  [...memberships].map(([name, has]) => ({
    name: `${MEMBER_OF}.${name}`,
    term: { label: `member of the ${readable(name)}`, about: 'Whether they take part.' },
    categories: FLAG,
    range: [0, 1],
    read: (agent) => Number(has(agent)),
  }));

/** `affected` is offered as one more field, and is the colour unless another is chosen. */
export function dotsOf(
  crowd: Crowd,
  portrait: Portrait,
  guide: Guide,
  view: View,
  affected?: ReadonlySet<number>,
): Dots {
  const layouts: Layout[] = crowd.network ? ['network', 'scatter', 'histogram'] : ['scatter', 'histogram'];
  const layout = layouts.find((one) => one === view.layout) ?? portrait.layout;
  const difference: Source | undefined = affected && {
    name: 'affected',
    term: { label: 'affected', about: 'Whether they differ from who they would have been.' },
    categories: FLAG,
    range: [0, 1],
    read: (_agent, id) => Number(affected.has(id)),
  };
  const byId: Source = { name: 'id', term: { label: 'order of joining' }, range: [0, 0], read: (_agent, id) => id };
  const sources = [...(difference ? [difference] : []), ...portrait.fields, ...membershipsOf(crowd), byId];
  const named = (name?: string) => sources.find((source) => source.name === name);

  const map = layout === 'network' ? networkMap(crowd, portrait, view) : undefined;
  const nodes = map?.nodes.filter(({ id }) => crowd.agents[id]);
  const ids = nodes?.map(({ id }) => id) ?? sampleOf(crowd, MOST_DOTS);

  const column = (source: Source = byId): Column => {
    const agents = ids.map((id) => crowd.agents[id] ?? {});
    const present: Source = { ...source, ...source.including?.(agents) };
    const values = agents.map((agent, index) => present.read(agent, ids[index]));
    // The pilot run's range holds the axis still. It widens for this moment alone, so that a link gives the same picture.
    const range = extent([...source.range, ...values]);
    const { name, term, isWhole } = source;
    const categories = present.categories?.map((value) => categoryName(term, value));
    const isFlag =
      source.categories === FLAG || (!term.categoriesOf && String(term.categories && source.categories) === '0,1');
    return { name, label: withUnit(term), about: term.about, categories, isFlag, isWhole, range, values };
  };
  const axis = (name: 'x' | 'y'): Column => {
    if (!map || !nodes) return column(named(view[name]) ?? portrait[name]);
    return {
      name,
      label: '',
      values: nodes.map((node) => node[name]),
      range: extent(map.nodes.map((node) => node[name])),
    };
  };
  const colour =
    view.colour === ''
      ? undefined
      : (named(view.colour) ?? difference ?? named(portrait.guidedColour) ?? portrait.colour);
  return {
    population: crowd.name,
    term: populationTerm(guide, crowd.name),
    size: crowd.size,
    isWhatIf: affected !== undefined,
    layout,
    layouts,
    fields: sources.filter((source) => named(source.name) === source).map(({ name, term }) => [name, term.label]),
    ids,
    x: axis('x'),
    y: axis('y'),
    colour: colour && column(colour),
    links: map?.links ?? [],
  };
}
