import type { Guide } from 'performative';

export const guide = ({ naive }: { naive: boolean }): Guide => ({
  lookFor:
    'Everyone within reach of the threshold overstates their talent to meet it. The firm settles near 0.87, and moves only those few: its power is 0.02.',
  series: {
    power: {
      label: 'performative power',
      about: 'The most that the first firm could change what people show, on average.',
      range: [0, 0.05],
    },
    threshold: { label: 'lowest threshold', about: 'The easiest threshold on offer.' },
    profit: { about: 'What the first firm earns, for each person.' },
    model: { label: "first firm's threshold", about: 'It accepts whoever shows at least this much talent.' },
  },
  populations: {
    people: {
      member: 'person',
      about: 'Each sees the lowest threshold, and overstates their talent to meet it if it is within reach.',
      fields: [
        { name: 'shown', label: 'talent shown', about: 'What the firms see.' },
        { name: 'talent', label: 'true talent', about: 'Spread evenly from 0 to 1.' },
        {
          name: 'accepted',
          label: 'verdict',
          about: 'Whether a firm took them.',
          categories: { true: 'accepted', false: 'refused' },
        },
      ],
    },
  },
  channels: {
    offers: {
      event: 'an offer',
      fields: [
        { name: 'own', label: 'threshold' },
        { name: 'rival', label: "rival's threshold" },
        { name: 'demand', label: 'personal demand' },
      ],
    },
    applications: { event: 'an application' },
    surveys: { event: 'a survey' },
    models: { event: 'a threshold' },
  },
  view: {
    layout: 'scatter',
    x: 'talent',
    y: 'shown',
    colour: 'accepted',
    series: naive ? ['profit', 'threshold'] : ['power', 'threshold'],
  },
  suggestions: {
    '--set market=personalized': {
      label: 'Personal thresholds',
      about:
        'The firm demands of each person all that they can show, and has ten times the power: 0.2 in place of 0.02.',
    },
    '--set market=competition': {
      label: 'Two firms',
      about: 'They undercut each other until the threshold is near 0.53 and neither has any power.',
    },
    '--set naive=true --set reach=0.05': {
      label: 'A naive firm',
      about:
        'People can hardly move, so a firm that ignores gaming earns almost as much as one that allows for it (what if).',
      view: { colour: 'accepted', whatIf: { at: 0, set: { naive: 'false' } } },
    },
  },
});
