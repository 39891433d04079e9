import { dot, InputError, mean, normalizeLabel, type Random, scale, type Table, type Vector } from 'performative';

/** A category with a smaller share of the rows is pooled with the other rare ones, as names and identifiers are. */
const RARE = 0.01;
/** The regression's cost grows with the square of this. */
const MOST_FEATURES = 300;

/** Mean 0 and standard deviation 1, with the mean in place of a missing value. A constant column gives no feature. */
function standardized(column: Vector): Vector[] {
  const known = column.filter((value) => !Number.isNaN(value));
  if (known.every((value) => value === known[0])) return [];
  const centre = mean(known);
  const sd = Math.sqrt(mean(known.map((value) => (value - centre) ** 2)));
  return [column.map((value) => (Number.isNaN(value) ? 0 : (value - centre) / sd))];
}

/** A centred indicator for each category but one, which the intercept stands for. "Missing" is a category. */
function indicators(column: readonly string[]): Vector[] {
  const counts = new Map<string, number>();
  for (const category of column) counts.set(category, (counts.get(category) ?? 0) + 1);
  const common = [...counts].filter(([, count]) => count >= Math.max(2, RARE * column.length));
  return common
    .slice(common.length < counts.size ? 0 : 1)
    .map(([category, count]) => column.map((cell) => Number(cell === category) - count / column.length));
}

/** Each row's features: its numbers, its categories, and which of its numbers are missing. */
export function readRecords(table: Table, columns: readonly string[]): Vector[] {
  const spare = table.spareColumns();
  const named =
    columns.length > 0 ? columns.map((name) => table.column(name)) : table.columns.filter((name) => !spare.has(name));
  // In order of name, so that rearranging a file's columns changes nothing.
  const chosen = named.toSorted((a, b) => (normalizeLabel(a) < normalizeLabel(b) ? -1 : 1));
  const numeric = table.numericColumns();
  const numbers = chosen.filter((name) => numeric.includes(name));
  const labels = chosen.filter((name) => !numeric.includes(name));
  const rows = table.read({ numbers, labels, allowMissing: true });

  const features: Vector[] = [];
  const telling = new Set<string>();
  const add = (name: string, more: Vector[]) => {
    if (more.length > 0) telling.add(name);
    if (features.push(...more) <= MOST_FEATURES) return;
    throw new InputError(
      `${table.source}: these columns make over ${MOST_FEATURES} features. Choose fewer, with --set columns=….`,
    );
  };
  for (const index of numbers.keys()) {
    const column = rows.map((row) => row.numbers[index]);
    add(numbers[index], [...standardized(column), ...indicators(column.map((value) => String(Number.isNaN(value))))]);
  }
  for (const index of labels.keys()) add(labels[index], indicators(rows.map((row) => row.labels[index])));
  if (features.length === 0) {
    throw new InputError(
      `${table.source}: no number varies and no category tells groups apart, among ${chosen.join(', ')}. Choose other columns, with --set columns=….`,
    );
  }
  if (columns.length === 0) {
    const used = named.filter((name) => telling.has(name));
    table.reportColumns(used, (name) => spare.get(name) ?? 'tells no groups apart');
  }
  return rows.map((_, row) => features.map((feature) => feature[row]));
}

/** Random weights, scaled so that the weighted sum of a record has a mean square of 1. */
export function standingWeights(records: readonly Vector[], random: Random): Vector {
  const weights = random.normals(records[0].length);
  return scale(weights, 1 / Math.sqrt(mean(records.map((record) => dot(weights, record) ** 2))));
}
