import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    "A quarter of the people report whatever cancels everyone else's pull. Within a few rounds the firm's estimate moves from the honest mean of 0 to their target of 1, and stays there.",
  params: {
    opponents: { about: 'The share in a second collective, which wants the opposite target' },
  },
  series: {
    model: { label: "firm's estimate", about: 'Its model of the mean view.', range: [0, 1] },
    distance: {
      label: 'distance from the target',
      about: 'How far the model is from what the collective wants.',
      range: [0, 1],
    },
    members: { about: 'The share of people in the collective.' },
    flagged: { label: 'reports suspected', about: 'The share of all reports that the firm suspects.', range: [0, 0.5] },
    'flagged.members': {
      label: 'members suspected',
      about: "The share of members' reports that the firm suspects.",
      range: [0, 1],
    },
    'flagged.bystanders': {
      label: 'bystanders suspected',
      about: 'The share of honest reports that the firm suspects.',
      range: [0, 0.2],
    },
    error: { label: "firm's error", about: "How far the model is from everyone's mean opinion.", range: [0, 1] },
    lost: { label: 'bystanders lost', about: 'Honest people who left after fines, as a share of everyone.' },
    neglect: { label: 'error for dissenters', about: "How far the model is from the dissenters' mean opinion." },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the model and reports a view. Members report what steers it to their target.',
      fields: [
        {
          name: 'dissents',
          label: 'dissent',
          about: 'Dissenters honestly hold a view far below the rest.',
          categories: { true: 'dissenter', false: 'mainstream' },
        },
        { name: 'opinion', about: 'The lasting part of their honest view.' },
        { name: 'mood', about: 'The passing part of their honest view.' },
        { name: 'inertia', about: 'How much of their mood carries over to the next round.' },
        { name: 'sway', about: 'How far they follow the model, relative to the average person.' },
        { name: 'patience', about: 'How many fines they put up with before they leave.', unit: 'fines' },
        { name: 'fines', about: 'How often they have been fined.' },
        { name: 'nerve', about: 'The first distance from the model that they try, when probing.' },
        { name: 'tried', label: 'distance last tried', about: 'How far from the model their last report was.' },
        { name: 'safe', label: 'furthest distance passed', about: 'The boldest report that the firm let through.' },
        {
          name: 'refused',
          label: 'nearest distance refused',
          about: 'The mildest report that the firm objected to, or 0.',
        },
        { name: 'report', about: 'What they last told the firm.' },
        {
          name: 'member',
          label: 'membership',
          about: 'Whether they belong to a collective.',
          categories: { true: 'member', false: 'bystander' },
        },
      ],
    },
  },
  channels: {
    models: { event: 'a model' },
    reports: { event: 'a report' },
  },
  view: {
    layout: 'histogram',
    x: 'report',
    colour: 'member',
    series: ['model', 'flagged.bystanders', 'flagged.members'],
  },
  suggestions: {
    '--set share=0.1': {
      label: 'Too few',
      about: 'Even reporting the limit, one in ten can drag the estimate only to 0.5.',
    },
    '--set share=0.1 --set limit=20': {
      label: 'Wilder reports',
      about: 'The same few reach their target if the firm accepts wilder reports.',
    },
    '--set share=0.1 --set limit=20 --set learner=median': {
      label: 'A median',
      about: 'However wild their reports, a median moves only to about 0.14.',
    },
    '--set response=filter': {
      label: 'The firm filters',
      about: "It drops the members' reports, so its estimate stays at 0. The price is one honest report in twenty.",
    },
    '--set response=filter --set tactic=probe --set share=0.3': {
      label: 'Members probe the filter',
      about:
        'They find its cutoff, and drag the estimate from just inside it. Each time that it passes their target, they pull it back too far.',
    },
  },
};
