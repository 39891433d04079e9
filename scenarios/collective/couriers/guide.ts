import type { Guide } from 'performative';

interface Settings {
  readonly doubt: number;
  readonly pushback: boolean;
}

function leadingSeries({ doubt, pushback }: Settings): string[] {
  if (pushback) return ['pay', 'model', 'memberIncome'];
  return doubt > 0 ? ['members', 'pay', 'memberIncome'] : ['memberIncome', 'otherIncome', 'pay'];
}

export const guide = (settings: Settings): Guide => ({
  lookFor:
    'Members decline cheap orders, which lifts pay from 4 to about 5.5. Yet they lose a quarter of their income, while outsiders take the raised offers and double theirs.',
  series: {
    pay: { about: 'The mean pay of the orders taken in a round.', range: [4, 6] },
    memberIncome: {
      label: "members' income",
      about: 'Fares for each member on duty, where 1 is what they would earn with no collective.',
      range: [0, 2],
    },
    otherIncome: {
      label: "outsiders' income",
      about: 'Fares for each courier outside the collective, on the same scale.',
      range: [0, 2],
    },
    members: { about: 'The share of couriers who belong.', range: [0, 0.5] },
    strikePay: { about: 'What the fund gave each member who waited all round in vain.' },
    lost: { label: 'orders lost', about: 'The share of orders for which nobody was free.' },
    model: { label: 'opening pay learnt', about: 'What the platform would offer first, if it pushed back.' },
  },
  populations: {
    couriers: {
      member: 'courier',
      about: 'Each is offered orders, and takes one that pays enough. Members hold out for more.',
      fields: [
        { name: 'keenness', label: 'place in the queue to join', about: 'The lowest sign up first.' },
        {
          name: 'member',
          label: 'membership',
          about: 'Whether they belong to the collective.',
          categories: { true: 'member', false: 'outsider' },
        },
        { name: 'floor', label: 'least pay', about: 'They ride for nothing below this.' },
        { name: 'solidarity', about: 'How far their income may fall behind that of outsiders before they leave.' },
        {
          name: 'riding',
          label: 'activity',
          about: 'Whether they are on a delivery.',
          categories: { true: 'riding', false: 'idle' },
        },
        { name: 'takings', label: 'fares this round', about: 'The pay of the orders that they took.' },
        { name: 'income', label: 'earnings a round', about: 'A running mean of what they keep in a round on duty.' },
      ],
    },
    customers: {
      member: 'customer',
      about: 'Each orders at random times, whatever the pay.',
    },
  },
  channels: {
    offers: { event: 'an offer', fields: [{ name: 'opening', label: 'opening pay' }] },
    members: { event: 'the share who sign up' },
    paydays: { event: 'a payday' },
    models: { event: 'an opening pay' },
  },
  view: { layout: 'histogram', x: 'income', colour: 'member', series: leadingSeries(settings) },
  suggestions: {
    '--set busy=0.8': {
      label: 'Few idle couriers',
      about:
        'Orders cannot wait for an outsider, so members gain as much as free riders: both earn about 50% more than with no collective.',
    },
    '--set doubt=0.2': {
      label: 'Members doubt',
      about: 'Members see free riders earn more, most of them leave, and pay falls back.',
    },
    '--set pushback=true': {
      label: 'The platform pushes back',
      about: 'It learns to open lower, and pay falls from about 5.5 to 5.',
    },
  },
});
