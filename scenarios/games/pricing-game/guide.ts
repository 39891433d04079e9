import type { Guide } from 'performative';

const pricesPosted = (firms: number) =>
  Object.fromEntries(
    Array.from({ length: firms }, (_, firm) => [
      `firm${firm + 1}.model`,
      { label: `firm ${firm + 1}'s posted price`, about: 'What riders are offered, experiments included.' },
    ]),
  );

export const guide = ({ firms }: { firms: number }): Guide => ({
  lookFor:
    'Each firm refits its price to its own bookings, as if demand would stay put. From 2 and 6 the prices meet at 4.8, where each firm earns 23.',
  params: {
    play: {
      about: 'Each firm retrains by itself, each learns its own effect on demand, or they maximize their joint profit',
    },
    learner: { about: 'How each firm learns, if it retrains by itself' },
  },
  series: {
    prices: { about: "Each firm's price, leaving out its experiments.", components: 'firm' },
    profits: { about: 'What each firm earns from a rider, on average.', components: 'firm' },
    model: {
      label: 'prices posted by the cartel',
      about: 'What riders are offered, experiments included.',
      components: 'firm',
    },
    ...pricesPosted(firms),
  },
  populations: {
    riders: {
      member: 'rider',
      about: "Each sees every firm's price, and books rides for as long as one is worth it.",
      fields: [
        { name: 'rides', about: 'Their rides in this round, with all firms.' },
        { name: 'spent', about: 'What those rides cost.' },
        {
          name: 'valuations',
          label: 'worth of a first ride',
          about: 'Each further ride with that firm is worth less.',
          components: 'firm',
        },
        {
          name: 'booked',
          label: 'rides booked',
          about: 'Their rides with that firm in this round.',
          components: 'firm',
        },
      ],
    },
  },
  channels: {
    offers: { event: 'the prices', components: 'firm' },
    bookings: { event: 'a booking', components: 'firm' },
  },
  view: { layout: 'histogram', x: 'booked[0]', colour: '', series: ['prices', 'profits'] },
  suggestions: {
    '--set play=nash': {
      label: 'Firms that experiment',
      about:
        'Each learns its own effect on demand, and the prices meet at 3.4, the Nash equilibrium. That price would earn more, but the experiments cost more than it gains.',
    },
    '--set play=cartel': {
      label: 'A cartel',
      about: 'The firms agree on 4, the price that earns most for both. Their profits swing as they go on testing it.',
    },
    '--set ridge=1.2 --until 30': {
      label: 'Overreaction',
      about: 'Retraining overshoots, and the firms undercut each other in turn for ever.',
    },
  },
});
