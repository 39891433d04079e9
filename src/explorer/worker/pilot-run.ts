import { spread } from '../../charts/chart.ts';
import { correlation } from '../../charts/trend.ts';
import { RunError } from '../../kernel/errors.ts';
import { World } from '../../kernel/world.ts';
import { withModelNames } from '../../learning/platform/model-names.ts';
import { platformsOf } from '../../learning/platform/platforms.ts';
import { type Guide, guideOf, type LAYOUTS } from '../../scenario/guide/guide.ts';
import { fieldTerm, populationTerm } from '../../scenario/guide/names.ts';
import { LOOKS, MOST_REACTIONS } from '../../scenario/loop/survey.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { start } from '../../scenario/simulation.ts';
import { type Census, type Crowd, censusOf, type Field, fieldsIn, sampleOf } from './agents/fields.ts';
import type { Inputs } from './inputs.ts';

export type Layout = (typeof LAYOUTS)[number];

/** What there is to see of one population, and the best way to start looking. */
export interface Portrait {
  readonly name: string;
  /** The most telling first. */
  readonly fields: readonly Field[];
  readonly layout: Layout;
  readonly x?: Field;
  readonly y?: Field;
  readonly colour?: Field;
  /** Comes first if a run has it. It may be a membership, which only the live run can read. */
  readonly guidedColour?: string;
}

const AGENTS_WATCHED = 400;

/** A short pilot run, to find which of the agents' fields change and what range each series covers. */
export function pilotRun(scenario: Scenario, inputs: Inputs) {
  const simulation = start(scenario, inputs);
  const { rosters, engine, series } = World.contentsOf(simulation.world);
  const censuses = new Map<Crowd, Census[]>();
  const look = () => {
    for (const crowd of rosters.items.values()) {
      censuses.set(crowd, [...(censuses.get(crowd) ?? []), censusOf(crowd, AGENTS_WATCHED)]);
    }
  };
  const sizes = [...rosters.items.values()].map(({ size }) => size);
  look();
  try {
    for (const share of LOOKS) {
      simulation.advance(share * inputs.until);
      look();
      if (engine.reactions > MOST_REACTIONS) break;
    }
  } catch (error) {
    // The live run will fail at the same simulated time and report it, with frames to show until then.
    if (!(error instanceof RunError)) throw error;
  }
  const guide = withModelNames(guideOf(scenario, inputs.params), simulation.world);
  const termsOf =
    ({ name }: Crowd) =>
    (field: string) =>
      fieldTerm(guide, populationTerm(guide, name), field);
  const interest = ({ name, fields }: Portrait) =>
    name === guide.view?.population ? 3 : Number(fields.some(({ moves }) => moves)) + Number(fields.length > 0);
  const [first, ...others] = [...censuses]
    .map(([crowd, own]) => portray(crowd, fieldsIn(own, termsOf(crowd))))
    .sort((a, b) => interest(b) - interest(a));
  return {
    guide,
    sizes,
    series: series.items,
    hasPlatform: platformsOf(simulation.world).length > 0,
    portraits: first ? [asGuided(first, guide), ...others] : [],
  };
}

/** The guide's view, as far as this run has what it names. */
function asGuided(portrait: Portrait, { view = {} }: Guide): Portrait {
  if (view.population !== undefined && view.population !== portrait.name) return portrait;
  const field = (role: 'x' | 'y') => portrait.fields.find(({ name }) => name === view[role]) ?? portrait[role];
  // A population that is drawn on a network is portrayed so, and no other can be.
  const layout = view.layout === 'network' ? portrait.layout : (view.layout ?? portrait.layout);
  return {
    ...portrait,
    layout,
    x: field('x'),
    y: field('y'),
    colour: view.colour === '' ? undefined : portrait.colour,
    guidedColour: view.colour,
  };
}

/** Chooses the default plot: a field that changes goes on the y axis or into colour, and its best predictor on x. */
function portray(crowd: Crowd, declared: readonly Field[]): Portrait {
  const agents = sampleOf(crowd, AGENTS_WATCHED).flatMap((id) => crowd.agents[id] ?? []);
  const columns = new Map(declared.map((field) => [field, agents.map(field.read)]));
  const column = (field: Field) => columns.get(field) ?? [];
  const score = (field: Field) => 2 * Number(field.varies) + 1.5 * Number(field.moves);
  const fields = declared.toSorted((a, b) => score(b) - score(a));

  const telling = fields.filter((field) => score(field) > 0);
  const numbers = telling.filter(({ categories }) => !categories);
  const colour = telling.find(({ categories }) => categories);
  const outcome = numbers.find(({ moves }) => moves) ?? colour ?? numbers.at(0);
  const explains = (field: Field) =>
    Number(!field.moves) + Math.round(3 * Math.abs(correlation(column(field), column(outcome ?? field)) || 0)) / 4;
  const [cause] = numbers
    .filter((field) => field !== outcome && spread(column(field)) > 0)
    .sort((a, b) => explains(b) - explains(a));

  const isScatter = cause !== undefined && !outcome?.categories;
  const layout = crowd.network ? 'network' : isScatter ? 'scatter' : 'histogram';
  const group = outcome?.categories && telling.find((field) => field !== outcome && field.varies);
  const x = cause ?? group ?? outcome ?? fields.at(0);
  const y = isScatter ? outcome : (fields.find((field) => field !== x) ?? x);
  return { name: crowd.name, fields, layout, x, y, colour: colour ?? (crowd.network && outcome) };
}
