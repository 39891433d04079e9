import type { Guide } from 'performative';

const fields = [
  { name: 'generosity', about: 'How much higher than others they always rate.' },
  { name: 'moodiness', about: 'How much their mood shows in their ratings.' },
  { name: 'mood', about: 'A passing push on their ratings.' },
  { name: 'inertia', about: 'How much of their mood carries over to the next round.' },
  { name: 'resolve', about: 'How much hardship they bear before they give up a strike.' },
  { name: 'borne', label: 'hardship borne', about: 'What their rounds on strike have cost them.' },
  {
    name: 'striking',
    label: 'strike',
    about: 'Whether they withhold their rating.',
    categories: { true: 'on strike', false: 'rating' },
  },
  { name: 'rating', about: 'What they think of the latest item.' },
];

export const guide: Guide = {
  lookFor:
    "Three users in ten move their ratings from the leader to its rival. The leader hardly misses them, but the rival's error collapses, and with it the lead.",
  series: {
    lead: { label: "leader's lead", about: "The rival's error less the leader's.", range: [0, 1.5] },
    leaderError: {
      label: "leader's error",
      about: "How far its model is from users' taste, squared.",
      range: [0, 1.5],
    },
    rivalError: { label: "rival's error", about: "How far its model is from users' taste, squared.", range: [0, 1.5] },
    striking: { label: 'share on strike', about: "The share of the leader's users who withhold their ratings." },
    members: { about: "The share of the leader's users in the collective." },
  },
  populations: {
    'leader users': {
      member: 'user',
      about: 'Each rates an item a round. Members withhold the rating, give it to the rival, or both.',
      fields,
    },
    'rival users': {
      member: 'user',
      about: 'Each rates an item a round for the small rival.',
      fields,
    },
  },
  channels: {
    'leader models': { event: 'a model' },
    'rival models': { event: 'a model' },
    'leader ratings': { event: 'a rating' },
    'rival ratings': { event: 'a rating' },
  },
  view: { population: 'leader users', layout: 'histogram', x: 'resolve', colour: 'striking', series: ['lead'] },
  suggestions: {
    '--set tactic=strike': {
      label: 'A strike alone',
      about: 'The leader hardly misses three users in ten, and keeps its lead.',
    },
    '--set tactic=strike --set share=0.95': {
      label: 'Nearly everyone strikes',
      about: "Only with 19 users in 20 on strike does the leader's error rise enough to close the gap.",
    },
    '--set tactic=contribute --set share=0.05': {
      label: 'Helping the rival',
      about: 'One user in twenty also gives their ratings to the rival, which about halves the lead without a strike.',
      view: { colour: 'memberOf.collective' },
    },
    '--set tactic=strike --set share=0.99 --set hardship=0.02': {
      label: 'A costly strike',
      about: 'The least resolute drift back, and the leader recovers.',
    },
  },
};
