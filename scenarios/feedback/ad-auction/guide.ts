import type { Guide } from 'performative';

export const guide = ({ ranking, separateBids }: { ranking: string; separateBids: boolean }): Guide => ({
  lookFor:
    'A test on a tenth of the pages says that a third slot gains about 0.8 a page. Yet if every page gets it (what if), advertisers settle for the cheap slot, and revenue falls from 9.8 to 7.6.',
  params: {
    learner: { about: 'How appeals are learnt. It matters only if ads are ranked by them' },
  },
  series: {
    revenue: { label: 'revenue of a page', about: 'What a page earns, on average.', range: [7, 10] },
    testLift: {
      label: 'gain in the test',
      about: 'The revenue of pages with the extra slot, less that of the others, while there are both.',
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
      fields: [
        { name: 'bid', about: 'What it offers for a click.', range: [0, 10] },
        { name: 'treatedBid', label: 'bid on test pages', about: 'Differs only if the test is a market of its own.' },
        { name: 'value', label: 'worth of a click', about: 'What a click earns it.', range: [0, 10] },
      ],
    },
    visitors: {
      member: 'visitor',
      about: 'Each loads pages and clicks on ads, less often further down.',
      fields: [
        { name: 'adsClicked', about: 'How many so far.' },
        { name: 'adsSeen', about: 'How many so far.' },
      ],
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
    series: ranking === 'learnt' ? ['model', 'revenue'] : separateBids ? ['testLift'] : ['revenue', 'testLift'],
    whatIf: { at: 10, set: { treated: '1' } },
  },
  suggestions: {
    '--set treated=1': {
      label: 'The rollout',
      about:
        'With the extra slot on every page, bids fall and a page earns 7.6. With it on none (what if), a page earns 10.',
      view: { colour: '', whatIf: { at: 0, set: { treated: '0' } } },
    },
    '--set separateBids=true': {
      label: 'A test between two markets',
      about: 'Advertisers bid separately for test pages, so the test foresees the loss: it shows about −2.4.',
    },
    '--set ranking=learnt --set guesses=0.1': {
      label: 'A misjudged ad',
      about:
        'Ad 1 is misjudged, so it is never shown and its appeal is never learnt. If one page in twenty is random from time 10 (what if), the mistake is found.',
      view: { colour: '', whatIf: { at: 10, set: { explore: '0.05' } } },
    },
  },
});
