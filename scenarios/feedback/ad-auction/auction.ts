import { bestChoice, type Vector } from 'performative';

/** Ads from the top down, each with its price per click: the least bid that would keep its place. */
export function auction(bids: Vector, qualities: Vector): { ad: number; price: number }[] {
  const ranked = bids.map((bid, ad) => ({ ad, score: bid * qualities[ad] })).sort((a, b) => b.score - a.score);
  return ranked.map(({ ad }, place) => ({ ad, price: (ranked[place + 1]?.score ?? 0) / qualities[ad] }));
}

/** What a click in each slot would cost one advertiser, at the others' bids. */
export const pricesFor = (ad: number, bids: Vector, qualities: Vector): number[] =>
  bids.flatMap((bid, rival) => (rival === ad ? [] : (bid * qualities[rival]) / qualities[ad])).sort((a, b) => b - a);

/** Aims at the most profitable slot, and bids so high that being pushed up one slot would earn just the same. */
export function balancedBid(value: number, clicks: Vector, prices: Vector): number {
  const profits = clicks.map((rate, slot) => rate * (value - (prices[slot] ?? 0)));
  const slot = bestChoice(profits);
  if (profits[slot] <= 0) return value;
  return slot === 0 ? (value + (prices[0] ?? 0)) / 2 : value - profits[slot] / clicks[slot - 1];
}
