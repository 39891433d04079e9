import { addScaled, defineLoss, dot, type Loss, sum, type Vector } from 'performative';

/** What an incident adds to each district's records: its weight where it happened, and 0 elsewhere. */
export type Entry = Vector;

/** Each amount as a share of them all. If there is nothing to share, the shares are equal. */
export function sharesOf(amounts: Vector): number[] {
  const total = sum(amounts);
  return amounts.map((amount) => (total > 0 ? amount / total : 1 / amounts.length));
}

/**
 * Half the Brier score of the patrols, as a forecast of where an incident is recorded, times the incident's weight.
 * The fit is each district's share of the records, which begin with `history`.
 */
export const patrolLoss = (history: Vector): Loss<Entry> =>
  defineLoss({
    value: (patrols, entry) => (sum(entry) * (dot(patrols, patrols) + 1)) / 2 - dot(patrols, entry),
    gradient: (patrols, entry) => patrols.map((share, district) => sum(entry) * share - entry[district]),
    fit() {
      let records = history;
      return {
        add(entry) {
          records = addScaled(records, entry, 1);
        },
        solve: () => sharesOf(records),
      };
    },
  });
