import { clamp, sum } from 'performative';

export const POLICIES = ['profit', 'parity', 'opportunity'] as const;
type Policy = (typeof POLICIES)[number];

/** The applicants of one group who have the same score. */
export interface Band {
  score: number;
  count: number;
  repay: number;
}

/** A band's place in its group's queue, which runs from 0 to 1, best scores first. */
interface Place {
  score: number;
  from: number;
  length: number;
  profit: number;
}

/** Under `opportunity` only those expected to repay take up room, so equal cuts serve equal shares of them. */
function queueOf(bands: readonly Band[], policy: Policy, defaultCost: number): Place[] {
  // The floor gives those who never repay a place of their own, too small to matter.
  const room = ({ count, repay }: Band) => count * (policy === 'opportunity' ? Math.max(repay, 1e-9) : 1);
  const total = sum(bands.map(room));
  let end = 0;
  return bands
    .toSorted((a, b) => b.score - a.score)
    .map((band) => {
      const { score, count, repay } = band;
      const place = {
        score,
        from: end,
        length: room(band) / total,
        profit: count * (repay - (1 - repay) * defaultCost),
      };
      end += place.length;
      return place;
    });
}

/** The most profitable point at which to cut all these queues. Profit is linear between the ends of places. */
function bestCut(queues: readonly Place[][]): number {
  const turns = queues
    .flatMap((queue, group) => queue.map(({ from, length, profit }) => ({ at: from, group, slope: profit / length })))
    .sort((a, b) => a.at - b.at);
  const slopes = queues.map(() => 0);
  let [profit, best] = [0, { cut: 0, profit: 0 }];
  turns.forEach(({ at, group, slope }, index) => {
    const cut = turns[index + 1]?.at ?? 1;
    slopes[group] = slope;
    profit += sum(slopes) * (cut - at);
    if (profit > best.profit) best = { cut, profit };
  });
  return best.cut;
}

/** For each group, the chance of a loan at each score: 1 above a threshold, 0 below it, and a lottery at it. */
export function approvalChances(groups: readonly Band[][], policy: Policy, defaultCost: number): Map<number, number>[] {
  const queues = groups.map((bands) => queueOf(bands, policy, defaultCost));
  const shared = policy === 'profit' ? undefined : bestCut(queues);
  return queues.map((queue) => {
    const cut = shared ?? bestCut([queue]);
    return new Map(queue.map(({ score, from, length }) => [score, clamp((cut - from) / length, 0, 1)]));
  });
}
