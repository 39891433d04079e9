import { type Example, InputError, type Random, zeros } from 'performative';

/** For each topic, how often each viewer was shown it, and clicked it. Whatever is missing counts as 0. */
export type ClickTable = Record<string, { shown: number[]; clicked: number[] } | undefined>;

/** It predicts that a viewer clicks a topic with a chance of ½ + weight × (their past click rate on it − ½). */
export interface Ranker {
  weight: number;
  table: ClickTable;
}

interface Tally {
  shown: number;
  clicked: number;
}

/** A topic that a viewer might be shown. */
export interface Candidate {
  viewer: number;
  topic: number;
  /** This viewer's showings and clicks of it that are too new to be in the deployed table. */
  recent: Tally;
}

export interface Impression extends Candidate {
  clicked: boolean;
}

/** The viewer's smoothed click rate on the topic, less a half: 0 if nothing is known. */
function pastRate(table: ClickTable, { viewer, topic, recent }: Candidate): number {
  const counts = table[topic];
  const shown = (counts?.shown[viewer] ?? 0) + recent.shown;
  const clicked = (counts?.clicked[viewer] ?? 0) + recent.clicked;
  return (clicked + 1) / (shown + 2) - 0.5;
}

/** An impression as a sample for the regression whose one coefficient is the weight. */
export const exampleOf = (table: ClickTable, impression: Impression): Example => ({
  features: [pastRate(table, impression)],
  label: Number(impression.clicked) - 0.5,
});

/** The candidates' positions, by predicted click rate, with ties by lot. Without a ranker, everything is tied. */
export function rank(ranker: Ranker | undefined, candidates: readonly Candidate[], random: Random): number[] {
  const order = random.shuffle(candidates.keys());
  if (!ranker) return order;
  const predicted = candidates.map((candidate) => ranker.weight * pastRate(ranker.table, candidate));
  return order.sort((a, b) => predicted[b] - predicted[a]);
}

/** A new table with these impressions added. It has only the topics of `catalogue`. */
export function tallied(
  previous: ClickTable,
  impressions: readonly Impression[],
  { viewers, catalogue }: { viewers: number; catalogue: readonly number[] },
): ClickTable {
  const padded = (counts: number[] = []) => zeros(viewers).map((_, viewer) => counts[viewer] ?? 0);
  const table: ClickTable = {};
  for (const topic of catalogue) {
    table[topic] = { shown: padded(previous[topic]?.shown), clicked: padded(previous[topic]?.clicked) };
  }
  for (const { viewer, topic, clicked } of impressions) {
    const counts = table[topic];
    if (!counts) continue;
    counts.shown[viewer]++;
    counts.clicked[viewer] += Number(clicked);
  }
  return table;
}

const areCounts = (list: unknown) => Array.isArray(list) && list.every((count) => Number.isFinite(count) && count >= 0);

export function rankerFromJson(json: Ranker | null): Ranker {
  const isValid =
    json?.table &&
    Number.isFinite(json.weight) &&
    Object.values(json.table).every((counts) => areCounts(counts?.shown) && areCounts(counts?.clicked));
  if (isValid) return json;
  throw new InputError(
    'Give {"weight":1,"table":{"TOPIC":{"shown":[…],"clicked":[…]}}}, with a count for each viewer. ' +
      'For a weight alone, as in [1], add --set deploys=weight.',
  );
}
