import { type Block, heading, table } from '../../charts/blocks.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import {
  fieldTerm,
  type Labelled,
  populationTerm,
  readable,
  seriesTerm,
  withUnit,
} from '../../scenario/guide/names.ts';

/** What a term adds to the name in code: its label and unit, unless they only repeat it, and its sentence. */
export const meaningOf = (name: string, term: Labelled): string =>
  [withUnit(term) !== readable(name) && withUnit(term), term.about].filter(Boolean).join(': ');

const glossary = (names: readonly string[], termOf: (name: string) => Labelled): Block =>
  table(names.map((name) => [name, meaningOf(name, termOf(name))]));

/** What a guide says of the series and the populations. */
export const showMeanings = (guide: Guide): Block[] => [
  ...(guide.series ? [heading('Series'), glossary(Object.keys(guide.series), (name) => seriesTerm(guide, name))] : []),
  ...Object.keys(guide.populations ?? {}).flatMap((name) => {
    const population = populationTerm(guide, name);
    return [
      heading(name, population.about),
      glossary(population.fields?.map(({ name }) => name) ?? [], (field) => fieldTerm(guide, population, field)),
    ];
  }),
];
