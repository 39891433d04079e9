import { clamp, sum } from 'performative';
import { type Bureau, HIGHEST } from './bureau.ts';

export const POLICIES = ['profit', 'parity', 'opportunity'] as const;
type Rule = (typeof POLICIES)[number];

export interface Application {
  group: number;
  score: number;
}

/** Scores above this one get a loan, and this one gets it by lottery. */
export interface Threshold {
  score: number;
  chance: number;
}

/** What the bank deploys: a threshold for each group. */
export type Policy = readonly Threshold[];

export const NO_LOANS: Threshold = { score: HIGHEST, chance: 0 };

export function chanceOfLoan(policy: Policy, { group, score }: Application): number {
  const threshold = policy[group];
  return score === threshold.score ? threshold.chance : Number(score > threshold.score);
}

export const expectedProfit = (repay: number, defaultCost: number) => repay - (1 - repay) * defaultCost;

/** The applicants of one group who have the same score. */
interface Band {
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
function queueOf(bands: readonly Band[], rule: Rule, defaultCost: number): Place[] {
  // The floor gives those who never repay a place of their own, too small to matter.
  const room = ({ count, repay }: Band) => count * (rule === 'opportunity' ? Math.max(repay, 1e-9) : 1);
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
        profit: count * expectedProfit(repay, defaultCost),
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

/** Each group's applicants, by score. */
export function bandsOf(applications: readonly Application[], bureau: Bureau): Band[][] {
  const groups = bureau.groups.map(() => new Map<number, Band>());
  for (const { group, score } of applications) {
    const band = groups[group].get(score) ?? { score, count: 0, repay: bureau.repay(group, score) };
    if (band.count++ === 0) groups[group].set(score, band);
  }
  return groups.map((byScore) => [...byScore.values()]);
}

/** The most profitable policy that the rule allows. */
export function bestPolicy(groups: readonly Band[][], rule: Rule, defaultCost: number): Policy {
  const queues = groups.map((bands) => queueOf(bands, rule, defaultCost));
  const shared = rule === 'profit' ? undefined : bestCut(queues);
  return queues.map((queue) => {
    const cut = shared ?? bestCut([queue]);
    const last = queue.findLast(({ from }) => from < cut);
    return last ? { score: last.score, chance: clamp((cut - last.from) / last.length, 0, 1) } : NO_LOANS;
  });
}

function isThreshold(value: unknown): value is Threshold {
  if (typeof value !== 'object' || value === null || !('score' in value && 'chance' in value)) return false;
  return Number.isFinite(value.score) && typeof value.chance === 'number' && value.chance >= 0 && value.chance <= 1;
}

/** A policy given from outside. A bare score stands for a threshold with no lottery. */
export function policyFrom(json: unknown, groups: readonly string[]): Policy {
  const given: unknown[] = Array.isArray(json) ? json : [];
  const thresholds = given.map((one) => (typeof one === 'number' ? { score: one, chance: 1 } : one));
  if (thresholds.length === groups.length && thresholds.every(isThreshold)) return thresholds;
  throw new TypeError(
    `A policy lists a threshold for each group (${groups.join(', ')}): a score such as 600, or {"score":600,"chance":0.5}.`,
  );
}
