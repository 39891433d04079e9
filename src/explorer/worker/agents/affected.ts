import { Differences, MEMBER_OF, type Outcomes } from '../../../analysis/counterfactuals/outcomes.ts';
import type { Fields } from '../../../analysis/fields.ts';
import { type Crowd, type Field, FLAG } from './fields.ts';

/** How the members of a population differ from their counterparts in the baseline run. */
export interface Impact {
  /** Those who are members in either future. */
  readonly size: number;
  readonly affected: number;
  /** Those of the affected who are members in only one of the futures. */
  readonly unmatched: number;
  /** The fields that differ in anyone. Means are NaN where a field is neither a number nor a flag. */
  readonly fields: readonly { name: string; label: string; affected: number; baseline: number; changed: number }[];
}

/** A population in one future. */
export interface Future {
  readonly crowd: Crowd;
  readonly outcomes: Outcomes;
}

/** Counts as `compare` does. Common random numbers make each comparison exact. Ids are those of `changed`. */
export function impactOn(baseline: Future, changed: Future, fields: readonly Field[]): [Impact, Set<number>] {
  const differences = new Differences(baseline.outcomes, changed.outcomes);
  const identities = differences.identities();
  const affected = new Set(identities.filter((identity) => differences.of(identity).distance !== 0));
  const pairs = identities
    .map((identity) => [baseline.outcomes[identity], changed.outcomes[identity]])
    .filter(([before, after]) => before && after);
  const columns = [
    ...fields.map(({ name, term, categories = FLAG }) => ({ name, label: term.label, hasMean: categories === FLAG })),
    ...[...changed.crowd.memberships.keys()].map((name) => ({
      name: `${MEMBER_OF}.${name}`,
      label: `member of the ${name}`,
      hasMean: true,
    })),
  ];
  const impact = {
    size: identities.length,
    affected: affected.size,
    unmatched: identities.length - pairs.length,
    fields: columns.map((column) => tally(column, pairs, differences)).filter((field) => field.affected > 0),
  };
  const { crowd } = changed;
  return [impact, new Set(crowd.living().filter((id) => affected.has(crowd.identity(id))))];
}

function tally(
  { name, label, hasMean }: { name: string; label: string; hasMean: boolean },
  pairs: Fields[][],
  differences: Differences,
) {
  const path = name.replace(/\[(\d+)\]$/, '.$1');
  let [affected, counted, baseline, changed] = [0, 0, 0, 0];
  for (const [{ [path]: before }, { [path]: after }] of pairs) {
    const effect = differences.subtract(path, Number(before), Number(after));
    if (Number.isNaN(effect) ? !Object.is(before, after) : effect !== 0) affected++;
    if (Number.isNaN(effect) || !hasMean) continue;
    counted++;
    baseline += Number(before);
    changed += Number(after);
  }
  return { name, label, affected, baseline: baseline / counted, changed: changed / counted };
}
