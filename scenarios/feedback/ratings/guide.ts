import type { Guide } from 'performative';

export const guide = ({ fans, tactic }: { fans: number; tactic: string }): Guide => ({
  lookFor:
    'Viewers rate what they are shown, and the recommender learns from that. Its error falls, but fewer different films are watched than if the first model had been kept (what if).',
  series: {
    variety: { about: 'The effective number of different films watched in a week.', unit: 'films' },
    enjoyment: { about: "The mean rating that viewers' tastes give to what they watched." },
    testRmse: { label: 'offline error', about: 'The root mean squared error on past ratings that no model is fed.' },
    exposure: { label: "fans' film shown", about: "The share of pages that show the fans' film.", range: [0, 0.2] },
    edited: { label: 'ratings edited', about: 'How many ratings fans have raised or withheld so far.' },
    members: { label: 'fans', about: 'The share of viewers in the fan club.' },
  },
  populations: {
    viewers: {
      member: 'viewer',
      about: 'Each picks a film from a page of recommendations, and rates it some time later.',
      fields: [
        { name: 'appetite', about: 'How often they come.', unit: 'visits a week' },
        { name: 'lag', label: 'wait before rating', about: 'On average.', unit: 'weeks' },
        {
          name: 'recent',
          label: 'recent film',
          about: 'Its number in the catalogue. The first is the one that they watched last.',
        },
        { name: 'recent[0]', label: 'film watched last', about: 'Its number in the catalogue.' },
        { name: 'hasRallied', label: "saw the fans' film", about: 'A fan goes out of their way for it once.' },
      ],
    },
  },
  channels: {
    models: { event: 'a model' },
    ratings: { event: 'a rating' },
    viewings: { event: 'a viewing' },
  },
  view: {
    layout: 'histogram',
    x: 'recent[0]',
    colour: '',
    series: fans > 0 ? [tactic === 'boost' ? 'exposure' : 'testRmse'] : ['variety', 'testRmse', 'enjoyment'],
    whatIf: { at: 0, set: { retrains: 'false' } },
  },
  suggestions: {
    '--set retrains=false': {
      label: 'No retraining',
      about:
        'The first model is kept: more different films are watched than with retraining (what if), and they are enjoyed less.',
      view: { colour: '', whatIf: { at: 0, set: { retrains: 'true' } } },
    },
    '--set taste=2 --set ridge=15': {
      label: 'Varied tastes',
      about:
        'The first model misses how tastes differ, so retraining leads to more different films than keeping it (what if).',
      view: { colour: '', whatIf: { at: 0, set: { retrains: 'false' } } },
    },
    '--set fans=0.05': {
      label: 'A fan club',
      about: 'One viewer in twenty gives a middling film top marks. It leaps from almost no pages onto many of them.',
      view: { colour: 'memberOf.collective' },
    },
    '--set fans=0.8 --set tactic=strike': {
      label: 'A strike',
      about:
        'Four viewers in five withhold their ratings, and the error no longer falls as it does with no strike (what if).',
      view: { colour: '', whatIf: { at: 0, set: { fans: '0' } } },
    },
  },
});
