import type { Random } from 'performative';

/** How far below the mean a dissenter's opinion lies, in standard deviations of the others' views. */
const DISSENT = 4;

export const newPerson = (random: Random, dissenters: number) => {
  const dissents = random.bernoulli(dissenters);
  return {
    dissents,
    /** Opinion lasts and mood passes. Their sum is standard normal, except among dissenters. */
    opinion: random.normal(dissents ? -DISSENT : 0, Math.SQRT1_2),
    mood: random.normal(0, Math.SQRT1_2),
    /** How much of its mood carries over to the next round. */
    inertia: random.uniform(0, 0.8),
    /** How far it follows the model, relative to the average person. */
    sway: random.uniform(0, 2),
    /** How many fines it puts up with before it leaves. */
    patience: random.index(8),
    fines: 0,
    /** When probing: the first distance from the model that it tries. */
    nerve: random.logNormal(0, 0.5),
    /** When probing: the distance last tried, the furthest that passed, and the nearest that did not (0 if none). */
    tried: 0,
    safe: 0,
    refused: 0,
    report: 0,
    member: false,
  };
};

export type Person = ReturnType<typeof newPerson>;

export function changeMood(person: Person, random: Random): void {
  person.mood = random.normal(person.inertia * person.mood, Math.sqrt((1 - person.inertia ** 2) / 2));
}
