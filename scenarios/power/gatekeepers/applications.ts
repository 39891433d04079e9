import { type Coding, clamp, defineLoss, type Fit } from 'performative';

export interface Application {
  talent: number;
  shown: number;
  /** The most that this person would show, to be accepted. */
  limit: number;
  /** The rival's threshold. An absent firm's is Infinity. */
  rival: number;
}

/** What accepting someone earns. */
export const worth = (talent: number) => 3 * talent - 2;

/** A firm's share of the custom: people go to the lower threshold, and equal ones split them evenly. */
export const custom = (own: number, rival: number) => (own === rival ? 0.5 : Number(own < rival));

/** How a naive firm sees an application. */
export const ungamed = ({ talent, rival }: Application): Application => ({
  talent,
  shown: talent,
  limit: talent,
  rival,
});

/** Profit moves in steps, which have no slope. So the gradient spreads each step over a band this wide. */
const BAND = 0.1;

/** Tries every value that was shown, from the top down. If none earns anything, it accepts nobody. */
function fit(): Fit<Application> {
  const applications: Application[] = [];
  return {
    add: (application) => void applications.push({ ...application }),
    solve([previous], bounds) {
      applications.sort((a, b) => b.shown - a.shown);
      let best = { threshold: Math.max(previous, applications[0].shown + BAND / 2), profit: 0 };
      let earnings = 0;
      applications.forEach(({ talent, shown, rival }, rank) => {
        earnings += worth(talent);
        const profit = custom(shown, rival) * earnings;
        if (profit > best.profit && shown !== applications[rank + 1]?.shown) best = { threshold: shown, profit };
      });
      return [clamp(best.threshold, ...(bounds?.[0] ?? [0, Infinity]))];
    },
  };
}

/** The profit on one application, negated. */
export const lostProfit = defineLoss<Application>({
  value: ([threshold], { talent, shown, rival }) =>
    shown >= threshold ? -custom(threshold, rival) * worth(talent) : 0,
  gradient: ([threshold], { talent, shown, rival }) => [
    Math.abs(shown - threshold) < BAND / 2 ? (custom(threshold, rival) * worth(talent)) / BAND : 0,
  ],
  fit,
});

/** A threshold moves only what people show. */
export const shownOnly: Coding<Application> = {
  toVector: ({ shown }) => [shown],
  fromVector: ([shown], original) => ({ ...original, shown }),
};
