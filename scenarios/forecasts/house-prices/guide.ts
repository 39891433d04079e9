import type { Guide } from 'performative';

/** One scale for both errors, since the point is how much smaller the first is. */
const ERRORS = [0, 110] as const;

export const guide: Guide = {
  lookFor:
    'The site starts a third too high, and buyers and sellers anchor on it. Sale prices then confirm the estimate, so the site measures a tenth of its true error, and corrects itself slowly.',
  series: {
    measuredError: {
      label: 'error that the site sees',
      about: 'How far its estimates miss the sale prices.',
      unit: 'thousands',
      range: ERRORS,
    },
    trueError: { about: 'How far they miss what the homes are worth.', unit: 'thousands', range: ERRORS },
    paid: {
      label: 'price paid',
      about: "For a square metre, on average over the month's sales.",
      unit: 'thousands',
      range: [3, 4],
    },
    model: { label: 'price of a square metre', about: "The site's one number.", unit: 'thousands' },
  },
  populations: {
    homes: {
      member: 'home',
      about: 'Each has a published estimate, on which its owner and a buyer both anchor.',
      fields: [
        { name: 'area', about: 'All that the site knows of it.', unit: 'm²' },
        { name: 'estimate', about: 'What the site says that it is worth.', unit: 'thousands' },
        { name: 'price', label: 'last sale price', about: '0 until it has been sold.', unit: 'thousands' },
        { name: 'charm', about: 'The part of its worth that no listing shows.', unit: 'thousands' },
      ],
    },
    buyers: {
      member: 'buyer',
      about: 'Each views homes, and buys one if their bid meets the asking price.',
      fields: [
        { name: 'overpaid', about: "What they have paid above the homes' worth.", unit: 'thousands' },
        { name: 'bought', label: 'homes bought', about: 'How many so far.' },
      ],
    },
  },
  channels: {
    models: { event: 'a price of a square metre' },
    sales: { event: 'a sale' },
    viewings: { event: 'a viewing' },
  },
  predictions: [{ predicted: 'model', happened: 'paid', timing: 'next' }],
  view: {
    population: 'homes',
    layout: 'scatter',
    x: 'estimate',
    y: 'price',
    colour: '',
    series: ['measuredError', 'trueError', 'paid'],
  },
  suggestions: {
    '--set anchoring=0': {
      label: 'Nobody looks at the site',
      about:
        'The site finds the true rate in a month. Yet it seems less accurate, since it now sees all of its remaining error, about 20.',
    },
    '--set anchoring=1': {
      label: 'Everybody believes it',
      about: 'The site sees no error at all, so its true error of over 100 is never corrected.',
    },
    '--set start=3 --intervene \'{"at":6,"set":{"rate":2}}\'': {
      label: 'The market falls',
      about:
        'Homes lose a third of their worth in month 6. The true error leaps past 100, but the site sees only about 10.',
    },
  },
};
