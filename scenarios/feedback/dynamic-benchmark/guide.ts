import type { Guide } from 'performative';

/** The rounds that a named design lasts. One that a user writes may last any number. */
const lengthOf = (design: string, rounds: number) =>
  new Map([
    ['path', rounds],
    ['filter', rounds],
    ['hierarchy', 9],
  ]).get(design);

export const guide = ({ design, rounds }: { design: string; rounds: number }): Guide => ({
  lookFor:
    "Workers add each model's errors to the benchmark, and the next model is trained on them. The vote of all models halves the error in three rounds, and then stops improving.",
  params: {
    design: { about: 'path, hierarchy, filter, or steps of your own' },
  },
  series: {
    error: {
      label: 'true error',
      about: 'The share of the task that the latest model, or vote, gets wrong.',
      range: [0, 0.1],
    },
    poolError: {
      label: 'error on the benchmark',
      about: "The latest model's error on the examples that it was trained on.",
      range: [0, 0.3],
    },
    coverage: { about: 'The share of the task that those examples include.' },
  },
  populations: {
    workers: {
      member: 'worker',
      about: 'Each hands in an example that the latest model gets wrong.',
      fields: [
        { name: 'place', label: 'where they search', about: "A place among the model's errors, from 0 to 1." },
        { name: 'range', label: 'how far they roam', about: 'A specialist hardly moves between calls.' },
        {
          name: 'repeats',
          label: 'habit',
          about: 'Whether they hand in a find for as long as it works.',
          categories: { true: 'repeats finds', false: 'searches afresh' },
        },
        { name: 'found', label: 'example handed in', about: 'Its number in the task, or −1 before the first.' },
      ],
    },
  },
  channels: {
    calls: { event: 'a call for errors' },
    results: { event: 'a result' },
  },
  view: { layout: 'histogram', x: 'found', colour: '', until: lengthOf(design, rounds) },
  suggestions: {
    '--set design=filter': {
      label: 'Errors alone',
      about:
        "Each model is trained only on the last one's errors, so every second one forgets the task and gets 80% of it wrong.",
    },
    '--set builders=worst-case': {
      label: 'Devious builders',
      about:
        "Every model hides the same rare error behind a common one, which is what most workers find. The vote's error stalls at 0.01.",
    },
    '--set builders=worst-case --set design=hierarchy': {
      label: "Hunting a vote's errors",
      about:
        'Workers collect the errors of a vote, so they all find the rare one. The fourth model is perfect, so no more are built.',
    },
  },
});
