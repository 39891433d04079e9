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

/** Each name that an option may take, with its meaning. */
function glossary(names: readonly string[], termOf: (name: string) => Labelled): Block {
  const rows = names.map((name) => {
    const term = termOf(name);
    const label = withUnit(term) === readable(name) ? undefined : withUnit(term);
    return [name, [label, term.about].filter(Boolean).join(': ')];
  });
  return table(rows);
}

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
