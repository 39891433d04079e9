import { InputError, type Random, type Table } from 'performative';

/** Each crowd's first guesses. A guess is held as the logarithm of its ratio to the truth, so 0 is right. */
export type Crowds = number[][];

/** People in one crowd share a bias, since they look at the same jar. */
export const generatedCrowds = (random: Random, crowds: number, size: number): Crowds =>
  Array.from({ length: crowds }, () => random.normals(size, random.normal(-0.2, 0.35), 0.5));

/** Whoever gave no guess above zero takes no part, and nor does anyone who is then alone. */
export function crowdsIn(data: Table): Crowds {
  const crowds = new Map<string, number[]>();
  const rows = data.read({ labels: ['trial'], numbers: ['truth', 'first'], allowMissing: true });
  for (const { labels, numbers, line } of rows) {
    const [[trial], [truth, first]] = [labels, numbers];
    if (!(first > 0)) continue;
    if (!(truth > 0) || trial === '') {
      throw new InputError(`${data.source}, line ${line}: a guess needs its trial, and a truth above 0.`);
    }
    const guess = Math.log(first / truth);
    crowds.get(trial)?.push(guess) ?? crowds.set(trial, [guess]);
  }
  const found = [...crowds.values()].filter(({ length }) => length > 1);
  if (found.length > 0) return found;
  throw new InputError(`${data.source}: no trial has two guesses above 0. Give a row for each person.`);
}
