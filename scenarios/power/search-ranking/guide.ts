import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'On half of the pages the first two results change places. The best result then gets about 20 fewer clicks in 100 searches, though nothing about it has changed.',
  series: {
    clicks: { label: 'click rate', about: 'The share of searches that end on the best result.', range: [0, 0.5] },
    testLift: {
      label: 'effect of the layout',
      about: "The best result's click rate on rearranged pages, less that on the others.",
      range: [-0.4, 0],
    },
    boundaryGap: {
      label: 'worth of first place',
      about: "A site's click rate where it just won first place, less that where it just lost it.",
      range: [0, 0.3],
    },
  },
  populations: {
    searchers: {
      member: 'searcher',
      about: 'Each reads down the page, clicks the first item that suits, and may give up after a miss.',
      fields: [
        {
          name: 'clicked',
          label: 'click',
          about: 'Where their last search ended.',
          categories: { true: 'on the best result', false: 'elsewhere or nowhere' },
        },
        {
          name: 'mobile',
          label: 'device',
          about: 'People give up sooner on a phone.',
          categories: { true: 'phone', false: 'desktop' },
        },
        {
          name: 'sceptic',
          label: 'top slot',
          about: 'Sceptics take it for an advert.',
          categories: { true: 'skips it', false: 'reads it' },
        },
      ],
    },
  },
  channels: {
    pages: { event: 'a page' },
    'test outcomes': { event: 'a click rate' },
    'test lifts': { event: 'an effect' },
  },
  view: { layout: 'histogram', x: 'mobile', colour: 'clicked', series: ['testLift'] },
  suggestions: {
    '--set arrangement=boxes-and-swap': {
      label: 'Boxes and a swap',
      about:
        'Two boxes on top as well as the swap cost the best result about 40 clicks in 100 searches, twice what the swap does alone.',
    },
    '--set arrangement=boxes --set boxesBelow=true': {
      label: 'Boxes further down',
      about: 'Below the first two results, the boxes have no effect on the best one.',
    },
    '--set sceptics=0.38': {
      label: 'Many sceptics',
      about: 'The test shows no effect, because two opposite effects cancel. The next suggestion takes them apart.',
    },
    '--set sceptics=0': {
      label: 'The two effects',
      about:
        'With no sceptics, the swap costs the best result clicks. If all are sceptics (what if), it gains clicks, since they skip the top slot.',
      view: { colour: 'clicked', whatIf: { at: 0, set: { sceptics: '1' } } },
    },
  },
};
