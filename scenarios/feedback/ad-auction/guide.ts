import type { Guide } from 'performative';

export const guide: Guide = {
  lookFor:
    'A test on a tenth of the pages says that a third slot gains 0.8 a page. Yet if it is rolled out to every page, advertisers settle for the cheap slot, and revenue falls from 10 to 7.6.',
  params: {
    learner: { about: 'How appeals are learnt. It matters only if ads are ranked by them' },
  },
  series: {
    revenue: { label: 'revenue of a page', about: 'What a page earns, on average.' },
    testLift: {
      label: 'gain shown by the test',
      about: 'The revenue of pages with the extra slot, less that of the others.',
      range: [0, 1],
    },
    model: {
      label: 'appeal of each ad',
      about: "As learnt: the factor by which an ad multiplies a slot's click rate.",
      range: [0, 1],
      components: 'ad',
    },
  },
  populations: {
    advertisers: {
      member: 'advertiser',
      about: "Each sees the others' bids, and bids for the slot that would earn it most.",
      fields: {
        bid: { about: 'What it offers for a click.' },
        treatedBid: { label: 'bid on test pages', about: 'Differs only if the test is a market of its own.' },
        value: { label: 'worth of a click', about: 'What a click earns it.' },
      },
    },
    visitors: {
      member: 'visitor',
      about: 'Each loads pages and clicks on ads, less often further down.',
      fields: {
        adsClicked: { about: 'How many so far.' },
        adsSeen: { about: 'How many so far.' },
      },
    },
  },
  channels: {
    appeals: { event: "a ranking's appeals", components: 'ad' },
    impressions: { event: 'an ad seen' },
    'test outcomes': { event: 'a mean revenue' },
    'test lifts': { event: 'a gain' },
  },
  view: {
    population: 'advertisers',
    layout: 'scatter',
    x: 'value',
    y: 'bid',
    colour: '',
    series: ['revenue', 'testLift'],
    whatIf: { at: 10, set: { treated: '1' } },
  },
  suggestions: {
    '--set treated=1': {
      label: 'The rollout',
      about: 'Every page has the extra slot. Bids fall, and a page earns 7.6 where it earned 10.',
    },
    '--set separateBids=true': {
      label: 'A test between two markets',
      about: 'Advertisers bid apart for test pages, so the test foresees the loss: it shows −2.4.',
    },
    '--set ranking=learnt --set guesses=0.1': {
      label: 'A misjudged ad',
      about:
        'The best ad is never shown, so its appeal is never learnt. Raise explore to 0.05, and random pages find it.',
    },
  },
};
