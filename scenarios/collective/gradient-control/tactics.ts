import type { Person } from './people.ts';

export const tacticNames = ['steer', 'shout', 'probe'] as const;

/** What a member knows. `others` is the collective's estimate of everyone else's mean report. */
interface Situation {
  estimate: number;
  target: number;
  share: number;
  others: number;
  urgency: number;
}

/** A probing member stops looking for the firm's cutoff once it knows it to this share. */
const PRECISION = 0.005;

/** Doubles its distance from the model until the firm objects, and then bisects. */
function nextDistance(person: Person): number {
  person.safe = Math.max(person.safe, person.tried);
  const { nerve, safe, refused } = person;
  if (refused === 0) return 2 * safe || nerve;
  return refused - safe < PRECISION * refused ? safe : (safe + refused) / 2;
}

/** The firm has dropped or fined this person's report. */
export function noteObjection(person: Person): void {
  if (!person.member) return;
  // What passed before no longer does: the firm has changed its response.
  if (person.tried < person.safe * (1 + PRECISION / 2)) person.safe = 0;
  person.refused = person.tried;
  person.tried = 0;
}

/** What a member would report, if there were no limit. */
export const TACTICS: Record<(typeof tacticNames)[number], (person: Person, situation: Situation) => number> = {
  /** Cancels the others' gradient, and adds a pull towards the target. */
  steer: (_person, { estimate, target, share, others, urgency }) =>
    estimate + ((1 - share) / share) * (estimate - others) - urgency * (estimate - target),

  /** As far out on the target's side as is allowed, whatever the model. */
  shout: (_person, { target }) => (target < 0 ? -Infinity : Infinity),

  /** As far from the model, towards the target, as it has found that the firm lets pass. */
  probe: (person, { estimate, target }) => estimate + Math.sign(target - estimate) * nextDistance(person),
};
