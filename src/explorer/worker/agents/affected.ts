import { distanceBetween } from '../../../analysis/fields.ts';
import { type Crowd, type Field, FLAG } from './fields.ts';

/** How the members of a population differ from their counterparts in the baseline run. */
export interface Impact {
  readonly size: number;
  readonly affected: number;
  /** Those who are members in only one of the futures. */
  readonly unmatched: number;
  /** The fields that differ in anyone. Means are NaN where a field is neither a number nor a flag. */
  readonly fields: readonly { name: string; affected: number; baseline: number; changed: number }[];
}

/** Matches agents by identity. Common random numbers make each comparison exact. Ids are those of `changed`. */
export function impactOn(baseline: Crowd, changed: Crowd, fields: readonly Field[]): [Impact, Set<number>] {
  const twins = new Map(baseline.living().map((id) => [baseline.identity(id), baseline.agents[id]]));
  const tallies = fields.map(({ name }) => ({ name, affected: 0, baseline: 0, changed: 0, counted: 0 }));
  const ids = new Set<number>();
  let matched = 0;
  for (const id of changed.living()) {
    const [twin, agent] = [twins.get(changed.identity(id)), changed.agents[id]];
    if (!twin || !agent) {
      ids.add(id);
      continue;
    }
    matched++;
    if (distanceBetween(twin, agent) !== 0) ids.add(id);
    fields.forEach(({ read }, index) => {
      const [before, after, tally] = [read(twin), read(agent), tallies[index]];
      if (!Object.is(before, after)) tally.affected++;
      if (Number.isNaN(before + after)) return;
      tally.counted++;
      tally.baseline += before;
      tally.changed += after;
    });
  }
  const means = tallies.map(({ counted, ...tally }, index) => {
    const count = (fields[index].categories ?? FLAG) === FLAG ? counted : Number.NaN;
    return { ...tally, baseline: tally.baseline / count, changed: tally.changed / count };
  });
  const unmatched = baseline.size + changed.size - 2 * matched;
  return [
    { size: changed.size, affected: ids.size, unmatched, fields: means.filter(({ affected }) => affected > 0) },
    ids,
  ];
}
