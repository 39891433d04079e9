import { clamp, firstPassing, InputError, logistic, type Random, type Table, type Vector } from 'performative';

export const [LOWEST, HIGHEST] = [300, 850];

/** Who has which credit score, and what a score means. */
export interface Bureau {
  groups: readonly string[];
  draw(random: Random): { group: number; score: number };
  /** The chance that someone of this group and score repays. */
  repay(group: number, score: number): number;
}

/** In generated groups, the score at which half repay, and the points by which the odds of repaying grow e-fold. */
export const CURVE = { middle: 560, width: 45 };

export function generatedBureau(means: Vector, spread: number, minority: number): Bureau {
  if (means.length !== 2) throw new InputError(`means needs two scores, as in 520,680, but is "${means}".`);
  return {
    groups: ['minority', 'majority'],
    draw(random) {
      const group = random.bernoulli(minority) ? 0 : 1;
      return { group, score: clamp(means[group] + Math.round(random.normal(0, spread)), LOWEST, HIGHEST) };
    },
    repay: (_group, score) => logistic((score - CURVE.middle) / CURVE.width),
  };
}

const firstAbove = (rising: Vector, limit: number) => firstPassing(rising, (value) => value > limit);

interface Row {
  group: number;
  score: number;
  weight: number;
  repay: number;
}

/** Straight lines between a group's listed scores. Rows with the same score are pooled by weight. */
function curveThrough(rows: readonly Row[]): (score: number) => number {
  const pooled = new Map<number, { weight: number; repay: number }>();
  for (const { score, weight, repay } of rows) {
    const point = pooled.get(score) ?? { weight: 0, repay };
    point.weight += weight;
    if (weight > 0) point.repay += ((repay - point.repay) * weight) / point.weight;
    pooled.set(score, point);
  }
  const points = [...pooled].sort(([a], [b]) => a - b);
  const [scores, repays] = [points.map(([score]) => score), points.map(([, { repay }]) => repay)];
  return (score) => {
    const above = firstAbove(scores, score);
    if (above === 0 || above === scores.length) return repays[Math.max(0, above - 1)];
    const along = (score - scores[above - 1]) / (scores[above] - scores[above - 1]);
    return repays[above - 1] + along * (repays[above] - repays[above - 1]);
  };
}

const MOST_GROUPS = 100;

export function readBureau(table: Table): Bureau {
  const byLabel = new Map<string, { group: number; name: string; rows: Row[] }>();
  const cells = table.read({ labels: ['group'], texts: ['group'], numbers: ['score', 'weight', 'repay'] });
  const rows = cells.map(({ labels: [label], texts: [name], numbers: [score, weight, repay], line }) => {
    const refuse = (fault: string) => new InputError(`${table.source}, line ${line}: ${fault}`);
    if (score < LOWEST || score > HIGHEST)
      throw refuse(`score must be from ${LOWEST} to ${HIGHEST}, but is ${score}. Rescale the column.`);
    if (weight < 0) throw refuse(`weight is a head count, so it must be zero or more, but is ${weight}.`);
    if (repay < 0 || repay > 1)
      throw refuse(`repay must be from 0 to 1, but is ${repay}. Write 85% as 0.85, or with its sign.`);
    const own = byLabel.get(label) ?? { group: byLabel.size, name: name.trim(), rows: [] };
    if (own.group >= MOST_GROUPS) throw refuse(`there are over ${MOST_GROUPS} groups, the limit. Merge some.`);
    const row = { group: own.group, score, weight, repay };
    own.rows.push(row);
    byLabel.set(label, own);
    return row;
  });

  const groups = [...byLabel.values()];
  const empty = groups.find((group) => group.rows.every(({ weight }) => weight === 0));
  if (empty) throw new InputError(`${table.source}: every weight of group "${empty.name}" is 0. Remove its rows.`);
  const curves = groups.map((group) => curveThrough(group.rows));
  let total = 0;
  const cumulative = rows.map(({ weight }) => {
    total += weight;
    return total;
  });
  return {
    groups: groups.map(({ name }) => name),
    draw: (random) => rows[firstAbove(cumulative, random.uniform(0, total))],
    repay: (group, score) => curves[group](score),
  };
}
