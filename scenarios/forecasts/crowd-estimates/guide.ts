import type { Guide } from 'performative';

export const guide = ({ fading }: { fading: number }): Guide => ({
  lookFor:
    "People move towards their neighbours' guesses. The spread within a crowd nearly halves, but the crowd's mean is as wrong as before: it is surer, not wiser.",
  series: {
    spread: { about: "The standard deviation of a crowd's guesses, on average over crowds.", range: [0, 0.5] },
    crowdError: {
      label: "crowd's error",
      about: "How far a crowd's mean guess is from the truth, on average.",
      range: [0, 0.5],
    },
    error: {
      label: "person's error",
      about: "How far one person's guess is from the truth, on average.",
      range: [0, 0.5],
    },
    uptake: {
      label: 'share of the way moved',
      about: 'The uptake: how far people seem to move towards what they saw.',
      range: [0, 0.5],
    },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the mean guess of a few neighbours, and moves part of the way to it.',
      fields: [
        { name: 'crowd', about: 'Which of the separate crowds they are in.' },
        { name: 'seat', about: 'Their place in it.' },
        { name: 'guess', about: 'On a logarithmic scale, on which the truth is 0.' },
        { name: 'weight', label: 'openness', about: 'The share of the way that they move.' },
        { name: 'gap', label: 'gap to the neighbours', about: 'The mean that they last saw, less their own guess.' },
        { name: 'move', label: 'last move', about: 'How far they then changed their guess.' },
      ],
    },
  },
  channels: {
    guesses: { event: 'the last guesses' },
  },
  view: {
    layout: 'scatter',
    x: 'crowd',
    y: 'guess',
    colour: '',
    series: fading > 0 ? ['uptake', 'spread', 'crowdError'] : ['spread', 'crowdError', 'error'],
  },
  suggestions: {
    '--set fading=0.6': {
      label: 'Minds made up',
      about: 'People move far less at the second revision than at the first, so the spread hardly shrinks further.',
    },
    '--until 20': {
      label: 'Twenty revisions',
      about: 'Each crowd ends up nearly unanimous, and as far from the truth, 0, as it began.',
    },
  },
});
